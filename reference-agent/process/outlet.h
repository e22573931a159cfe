/* A pipe that children write to, read from the loop. */
#pragma once

#include <event2/event.h>

#include "common/str.h"

enum { OUTLET_MAX_CHUNK_BYTES = 64 * 1024 };

struct outlet;

/* Gets borrowed bytes. It may call outlet_enable, but not free the outlet. */
typedef void outlet_reader(void *arg, struct str bytes);

/* The caller closes `*writer`, the other end. NULL, with errno, on failure. */
struct outlet *outlet_new(struct event_base *loop, outlet_reader *read, void *arg, int *writer);
/* Accepts NULL. */
void outlet_free(struct outlet *outlet);
/* It starts enabled. While it is not, the pipe fills and its writers block. */
void outlet_enable(struct outlet *outlet, bool enabled);
/* Reads what the pipe holds now, enabled or not, and no more, however fast it is refilled. */
void outlet_drain(struct outlet *outlet);
