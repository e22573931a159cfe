/* Carries a stream of events to an outlet: it pulls while the network keeps up, yields to the loop under
 * a flood, fills silence with keepalives and passes a hang-up on. A relay frees itself when the feed ends
 * or the outlet reports a hang-up, so a server that is being freed reports one on each open outlet. */
#pragma once

#include <event2/event.h>

#include "core/service.h"
#include "relay/wire.h"

enum { RELAY_CELL_KEEPALIVE_MS = 5000 };

/* How a dialect writes a cell's events. */
struct cell_encoder {
    /* Sends what stands for the event, by way of the empty buffer `scratch`. For EVENT_END and
     * EVENT_REFUSED it also finishes the outlet. */
    void (*write)(void *context, const struct cell_event *event, struct outlet *outlet,
                  struct evbuffer *scratch);
    void (*keepalive)(void *context, struct outlet *outlet, struct evbuffer *scratch);
    /* Releases the context. May be NULL. */
    void (*release)(void *context);
};

/* Takes over the stream, the outlet and the context. Writes nothing before it returns. */
void relay_cell(struct event_base *loop, struct stream *stream, struct outlet *outlet,
                const struct cell_encoder *encoder, void *context);

/* The same for any other source of events, such as a command. */

enum feed_step {
    FEED_EMPTY,    /* nothing until the next relay_wake */
    FEED_WROTE,    /* it took one event */
    FEED_FINISHED, /* it took the last and finished the outlet */
};

struct feed {
    enum feed_step (*step)(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch);
    void (*keepalive)(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch);
    /* Frees the feed. `hang_up` says that the caller left before its end. */
    void (*close)(struct feed *feed, bool hang_up);
    uint64_t keepalive_ms;
};

struct relay;

struct relay *relay_start(struct event_base *loop, struct feed *feed, struct outlet *outlet);
/* Says that the feed has more. It only schedules the next step, so it is safe anywhere. */
void relay_wake(void *relay);
