#include "e2b/cell_stream.h"

#include "common/mem.h"
#include "e2b/answer.h"
#include "e2b/ndjson.h"

static const struct timeval head_delay = { .tv_usec = 100 * 1000 };

struct cell_stream {
    struct feed feed;
    const struct flavor *flavor;
    struct stream *stream;
    struct outlet *outlet;
    char *context_id;
    struct event *head_timer;
    bool head_sent;
};

static void send_lines(struct cell_stream *cell, struct evbuffer *lines)
{
    evtimer_del(cell->head_timer);
    cell->head_sent = true;
    cell->outlet->send(cell->outlet, lines);
}

static void send_head(UNUSED evutil_socket_t fd, UNUSED short what, void *cell)
{
    struct evbuffer *nothing = buffer_new();

    send_lines(cell, nothing);
    evbuffer_free(nothing);
}

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct cell_stream *cell = CONTAINER_OF(feed, struct cell_stream, feed);
    const struct cell_event *event = cell->stream->next(cell->stream);

    if (!event)
        return FEED_EMPTY;
    if (event->kind == EVENT_REFUSED && !cell->head_sent) {
        answer_refusal(outlet, cell->flavor, event->refusal, str_from(cell->context_id));
        return FEED_FINISHED;
    }
    /* A broken stream is what makes the SDKs ask whether the sandbox is still there. */
    if (event->kind == EVENT_REFUSED && event->refusal == REFUSED_TERMINATING) {
        outlet->cut(outlet);
        return FEED_FINISHED;
    }
    ndjson_event(scratch, cell->flavor, event);
    send_lines(cell, scratch);
    if (event->kind != EVENT_END && event->kind != EVENT_REFUSED)
        return FEED_WROTE;
    outlet->finish(outlet, 200, STR(""));
    return FEED_FINISHED;
}

static void keepalive(struct feed *feed, UNUSED struct outlet *outlet, struct evbuffer *scratch)
{
    struct cell_stream *cell = CONTAINER_OF(feed, struct cell_stream, feed);

    if (cell->flavor->keepalives) {
        ndjson_keepalive(scratch);
        send_lines(cell, scratch);
    }
}

static void close_feed(struct feed *feed, bool hang_up)
{
    struct cell_stream *cell = CONTAINER_OF(feed, struct cell_stream, feed);

    cell->stream->close(cell->stream, hang_up && cell->flavor->hang_up_interrupts);
    event_free(cell->head_timer);
    free(cell->context_id);
    free(cell);
}

void cell_stream_start(struct event_base *loop, const struct flavor *flavor, struct stream *stream,
                       struct outlet *outlet, struct str context_id, bool has_kernel)
{
    struct cell_stream *cell = NEW(struct cell_stream);

    *cell = (struct cell_stream){
        .feed = { step, keepalive, close_feed, RELAY_CELL_KEEPALIVE_MS },
        .flavor = flavor,
        .stream = stream,
        .outlet = outlet,
        .context_id = str_dup(context_id),
        .head_timer = must(evtimer_new(loop, send_head, cell)),
    };
    if (has_kernel)
        evtimer_add(cell->head_timer, &head_delay);
    stream->reader = relay_start(loop, &cell->feed, outlet);
    stream->wake = relay_wake;
}
