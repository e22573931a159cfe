/* A cell's stream as a relay's feed. */
#include "common/mem.h"
#include "relay/relay.h"

struct cell_feed {
    struct feed feed;
    struct stream *stream;
    const struct cell_encoder *encoder;
    void *context;
};

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct cell_feed *cell = CONTAINER_OF(feed, struct cell_feed, feed);
    const struct cell_event *event = cell->stream->next(cell->stream);

    if (!event)
        return FEED_EMPTY;
    cell->encoder->write(cell->context, event, outlet, scratch);
    return event->kind == EVENT_END || event->kind == EVENT_REFUSED ? FEED_FINISHED : FEED_WROTE;
}

static void keepalive(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct cell_feed *cell = CONTAINER_OF(feed, struct cell_feed, feed);

    cell->encoder->keepalive(cell->context, outlet, scratch);
}

static void close_feed(struct feed *feed, bool hang_up)
{
    struct cell_feed *cell = CONTAINER_OF(feed, struct cell_feed, feed);

    cell->stream->close(cell->stream, hang_up);
    if (cell->encoder->release)
        cell->encoder->release(cell->context);
    free(cell);
}

void relay_cell(struct event_base *loop, struct stream *stream, struct outlet *outlet,
                const struct cell_encoder *encoder, void *context)
{
    struct cell_feed *cell = NEW(struct cell_feed);

    *cell = (struct cell_feed){
        .feed = { step, keepalive, close_feed, RELAY_CELL_KEEPALIVE_MS },
        .stream = stream,
        .encoder = encoder,
        .context = context,
    };
    stream->reader = relay_start(loop, &cell->feed, outlet);
    stream->wake = relay_wake;
}
