/* The answer to /execute. */
#pragma once

#include "e2b/flavor.h"
#include "relay/relay.h"

/* Takes over the stream and the outlet. A refusal that comes before the answer's head is its status, and
 * a later one an error event. The JavaScript SDK starts a cell's clock at the head, so with `has_kernel`
 * the head does not wait long for a cell that is queued. */
void cell_stream_start(struct event_base *loop, const struct flavor *flavor, struct stream *stream,
                       struct outlet *outlet, struct str context_id, bool has_kernel);
