#include "relay/relay.h"

#include "common/clock.h"
#include "common/mem.h"

enum { MAX_BACKLOG_BYTES = 256 * 1024, MAX_STEPS_PER_TURN = 512 };

struct relay {
    struct feed *feed;
    struct outlet *outlet;
    struct evbuffer *scratch;
    struct event *turn, *silence;
    enum { FLOWING, YIELDING, BLOCKED } state;
};

static void relay_free(struct relay *relay, bool hang_up)
{
    relay->feed->close(relay->feed, hang_up);
    event_free(relay->turn);
    event_free(relay->silence);
    evbuffer_free(relay->scratch);
    free(relay);
}

static void restart_silence(struct relay *relay)
{
    struct timeval delay = clock_timeval(relay->feed->keepalive_ms);

    event_add(relay->silence, &delay);
}

/* A timer, unlike event_active, lets the loop poll its other sockets first. */
static void yield(struct relay *relay)
{
    relay->state = YIELDING;
    event_add(relay->turn, &(struct timeval){ 0 });
}

static void take_turn(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct relay *relay = arg;
    size_t steps = 0;

    for (relay->state = FLOWING; relay->state == FLOWING;) {
        enum feed_step step = relay->feed->step(relay->feed, relay->outlet, relay->scratch);

        if (step == FEED_FINISHED) {
            relay_free(relay, false);
            return;
        }
        if (step == FEED_EMPTY)
            break;
        steps++;
        if (relay->outlet->backlog(relay->outlet) >= MAX_BACKLOG_BYTES) {
            relay->state = BLOCKED;
            event_del(relay->turn);
        } else if (steps == MAX_STEPS_PER_TURN) {
            event_del(relay->turn);
            yield(relay);
        }
    }
    if (steps > 0)
        restart_silence(relay);
}

static void on_silence(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct relay *relay = arg;

    if (relay->outlet->backlog(relay->outlet) == 0)
        relay->feed->keepalive(relay->feed, relay->outlet, relay->scratch);
    restart_silence(relay);
}

static void on_news(void *arg, enum outlet_news news)
{
    struct relay *relay = arg;

    if (news == OUTLET_HUNG_UP) {
        relay->outlet->cut(relay->outlet);
        relay_free(relay, true);
    } else if (relay->state == BLOCKED) {
        yield(relay);
    }
}

struct relay *relay_start(struct event_base *loop, struct feed *feed, struct outlet *outlet)
{
    struct relay *relay = NEW(struct relay);

    *relay = (struct relay){
        .feed = feed,
        .outlet = outlet,
        .scratch = buffer_new(),
        .turn = must(evtimer_new(loop, take_turn, relay)),
        .silence = must(evtimer_new(loop, on_silence, relay)),
    };
    outlet->notify = on_news;
    outlet->writer = relay;
    restart_silence(relay);
    relay_wake(relay);
    return relay;
}

void relay_wake(void *relay)
{
    struct relay *self = relay;

    if (self->state == FLOWING)
        event_active(self->turn, 0, 0);
}
