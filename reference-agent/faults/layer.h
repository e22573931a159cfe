/* A fault is a row in a table: a few hooks and their arguments. A layer puts one row on both seams. */
#pragma once

#include <sys/queue.h>

#include "common/grpc/message.h"
#include "faults/faults.h"

struct layer;
struct tap;
struct exchange;

/* What a run with no flags makes of a fault in one dialect. Only a fault that does no harm may be let off. */
enum gravity {
    FAILS,
    WARNS,   /* it breaks only a SHOULD there */
    ALLOWED, /* it breaks no clause there */
};

/* Every hook is optional. */
struct fault {
    const char *name, *summary;
    enum gravity over_grpc, over_http;

    /* Between dialect and core. */
    void (*prepare)(struct layer *layer, struct sandbox *sandbox); /* before a cell or a list */
    void (*cell)(struct tap *tap);                                 /* edits tap->request */
    void (*reattach)(struct reattach_request *request);
    void (*event)(struct tap *tap, struct cell_event event); /* calls tap_emit any number of times */
    bool (*hang_up)(struct tap *tap);                        /* whether the core hears of it */
    void (*create)(struct context_request *request);
    size_t (*list)(struct context_info *contexts, size_t count);
    bool skips_restart, skips_destroy;

    /* Between dialect and wire. */
    void (*request)(struct exchange *exchange, struct wire_request *request);
    void (*message)(struct exchange *exchange, struct evbuffer *message); /* calls exchange_send, or not */
    void (*finish)(struct exchange *exchange);                            /* edits status and text */

    /* Arguments, for hooks that several rows share. */
    const char *language; /* `cell` and `event` run only for cells of this language */
    const char *path;     /* the wire's hooks run only for paths that end so */
    const char *from, *to;
    unsigned number;
    struct {
        int from, to;
    } grpc, http;
};

/* Each ends with an empty row. */
extern const struct fault request_faults[], kernel_faults[], event_faults[], wire_faults[],
    lifecycle_faults[], variable_faults[], command_faults[], template_faults[], legal_faults[];

struct layer {
    const struct fault *fault;
    struct agent *agent;
    const struct token *token;
    struct service service, *inner_service;
    struct wire wire, *inner_wire;

    size_t open_cells, restarts;
    /* What a fault may remember between calls. */
    bool tripped;
    struct vars vars;
    char *text;
};

void layer_wrap_service(struct layer *layer, struct service *inner);
void layer_wrap_wire(struct layer *layer, struct wire *inner);
/* These act behind the caller's back, and wait for nothing. */
void layer_restart(struct layer *layer, struct sandbox *sandbox, const char *context_id);
void layer_run(struct layer *layer, struct sandbox *sandbox, struct cell_request request);

/* One Execute or Reattach on its way through a layer. */
struct tap {
    struct stream stream, *inner;
    struct layer *layer;
    struct sandbox *sandbox;
    struct arena *arena;
    bool is_reattach;

    struct cell_request request; /* its text lives in the arena */
    struct vars vars;
    const char *language; /* of the context that the request was bound for */
    enum refusal refusal; /* `cell` sets this to turn the request down */
    uint64_t delay_ms;    /* or this to pass it on late */

    STAILQ_HEAD(, queued_event) queue;
    struct queued_event *taken;
    uint64_t next_seq;
    bool cut_off; /* the events that say so have no seq */
    size_t seen;  /* a count for the `event` hook */
    bool held;    /* the queue is not read until this is cleared, or tap_hold's time is up */
    struct event *timer;
};

/* Queues a copy for the reader, numbered so that dropped and added events leave no gap. */
void tap_emit(struct tap *tap, struct cell_event event);
void tap_hold(struct tap *tap, uint64_t ms);
/* Restarts the context that the cell is in. */
void tap_restart(struct tap *tap);

/* Hooks for `cell`. One puts the row's `to` before the code; the other puts it in place of each `from`. */
void prefix_code(struct tap *tap);
void replace_in_code(struct tap *tap);

/* A line of Python that leaves no name behind. `shell` is IPython's. */
#define PYTHON(code) "exec('''" code "''', {'shell': get_ipython()})\n"

/* One request and its answer on their way through a layer. */
struct exchange {
    struct outlet outlet, *inner; /* `inner` is NULL once a fault has ended the answer */
    struct layer *layer;
    struct arena *arena;
    enum wire_protocol protocol;
    bool carries_cell; /* its messages are a cell's events */
    struct str body;
    struct str kept; /* a message that the `message` hook holds back */
    uint64_t added;  /* a count for the `message` hook */

    bool overruled; /* `status` and `text` stand, whatever the dialect says */
    int status;
    struct str text;
};

void exchange_send(struct exchange *exchange, struct str message);
bool exchange_is_grpc(const struct exchange *exchange);
/* Whether the message is a cell's event of this kind, by its field of ExecuteEvent or its JSON type. */
bool exchange_is_event(const struct exchange *exchange, struct evbuffer *message, int field,
                       const char *type);
bool exchange_is_end(const struct exchange *exchange, struct evbuffer *message);
/* The bytes last as long as the exchange. */
struct str exchange_encode(struct exchange *exchange, const ProtobufCMessage *message);
void request_set_body(struct wire_request *request, struct str body);
/* Spoils the request so that the dialect does nothing, and answers with this instead. */
void exchange_refuse(struct exchange *exchange, struct wire_request *request, int status, struct str text);

/* A copy in which each `from` has become `to`. */
struct str text_replace(struct arena *arena, struct str text, const char *from, const char *to);
struct str text_join(struct arena *arena, struct str head, struct str tail);
