#include "relay/upload.h"

struct upload_relay {
    struct upload_source *source;
    struct upload *upload;
    struct outlet *outlet;
    struct event *turn;
    bool ended;
};

static void relay_free(struct upload_relay *relay)
{
    relay->source->close(relay->source);
    upload_free(relay->upload);
    event_free(relay->turn);
    free(relay);
}

static void take_turn(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct upload_relay *relay = arg;

    if (!relay->ended && upload_has_room(relay->upload)) {
        enum source_step step = relay->source->step(relay->source, relay->upload, relay->outlet);

        if (step == SOURCE_REFUSED) {
            relay_free(relay);
            return;
        }
        if (step == SOURCE_MOVED) /* a timer lets the loop poll its other sockets first */
            event_add(relay->turn, &(struct timeval){ 0 });
        relay->ended = step == SOURCE_ENDED;
    }

    struct file_result failure = { .error = upload_error(relay->upload) };
    const struct file_result *result = failure.error  ? &failure
                                       : relay->ended ? upload_result(relay->upload)
                                                      : NULL;
    if (result) {
        relay->source->answer(relay->outlet, result);
        relay_free(relay);
    }
}

static void on_news(void *arg, enum outlet_news news)
{
    struct upload_relay *relay = arg;

    if (news == OUTLET_HUNG_UP) {
        relay->outlet->cut(relay->outlet);
        relay_free(relay);
    }
}

struct upload_relay *upload_relay_start(struct event_base *loop, struct disk *disk, const char *home,
                                        struct upload_source *source, struct outlet *outlet)
{
    struct upload_relay *relay = NEW(struct upload_relay);

    *relay = (struct upload_relay){
        .source = source,
        .upload = upload_new(disk, home, upload_relay_wake, relay),
        .outlet = outlet,
        .turn = must(evtimer_new(loop, take_turn, relay)),
    };
    outlet->notify = on_news;
    outlet->writer = relay;
    upload_relay_wake(relay);
    return relay;
}

void upload_relay_wake(void *relay)
{
    event_active(((struct upload_relay *)relay)->turn, 0, 0);
}
