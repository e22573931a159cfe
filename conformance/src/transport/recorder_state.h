/* What recorder.c, recorder_events.c and recorder_pace.c share. */
#pragma once

#include <event2/buffer.h>

#include "transport/exchange.h"
#include "transport/recorder.h"

struct recorder {
    const struct endpoint *endpoint;
    const struct step *step;
    const struct call *call;
    struct observation *seen;
    struct exchange *exchange; /* NULL if the call is quiet */
    bool stopped, closed;

    /* The stream so far. */
    struct evbuffer *out, *err;
    struct evbuffer *error_name, *error_value, *error_traceback;
    struct seen_event *events;
    size_t bytes, values_kept, values_pending;
    bool began, started, ended; /* began: any event but a keepalive came */
    bool has_seq;               /* `seq` belongs to the next event */
    uint64_t seq;

    /* Times are since `start_ns`; UINT64_MAX is never. */
    enum progress progress;
    uint64_t start_ns, deadline_ns, timeout_ns, hang_up_ns, stall_end_ns, assumed_start_ns;
    uint64_t given_elapsed_ns; /* 0 unless timed elsewhere */
};

uint64_t recorder_now_ns(const struct recorder *recorder);
void recorder_start_clock(struct recorder *recorder);
/* Output or a result has come. */
void recorder_heard_output(struct recorder *recorder);
