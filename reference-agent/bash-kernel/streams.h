/* The pipes that cells write to, turned into whole characters of text. */
#pragma once

#include <event2/event.h>

#include "common/str.h"

struct streams;

/* `name` is "stdout" or "stderr". No character is split, but `text` may not be valid UTF-8. */
typedef void streams_publisher(void *arg, const char *name, struct str text);

/* `writers` gets the two ends for the shell, which stay ours. Exits on failure. */
struct streams *streams_new(struct event_base *loop, streams_publisher *publish, void *arg, int writers[2]);
/* Accepts NULL. */
void streams_free(struct streams *streams);
/* Publishes all that has been written so far. Accepts NULL. */
void streams_flush(struct streams *streams);
