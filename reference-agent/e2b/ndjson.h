/* A cell's events as the lines of /execute's answer, spaced as Python's json.dumps spaces them. */
#pragma once

#include "common/buffer.h"
#include "core/event.h"
#include "e2b/flavor.h"

/* Appends the event's line. A refusal becomes an error and an end. */
void ndjson_event(struct evbuffer *out, const struct flavor *flavor, const struct cell_event *event);
void ndjson_keepalive(struct evbuffer *out);
