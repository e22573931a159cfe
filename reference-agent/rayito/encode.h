/* The core's events as Rayito's messages, without gRPC's prefix. */
#pragma once

#include "common/buffer.h"
#include "core/event.h"

/* Appends an ExecuteEvent. A refusal is a status and appends nothing. */
void encode_cell_event(const struct cell_event *event, struct evbuffer *out);
void encode_cell_keepalive(struct evbuffer *out);
