/* One of a kernel's two standard streams: a pipe that the agent reads, joined by the kernel's stream
 * messages, and cut into events of valid UTF-8.
 *
 * The pipe is its own barrier. Whatever a cell wrote before the kernel replied is in it by then. */
#pragma once

#include <event2/event.h>

#include "core/event.h"

struct output;

enum output_mode {
    OUTPUT_DISCARD, /* no cell is running */
    OUTPUT_KEEP,    /* a cell has been sent, but has not yet been seen to start */
    OUTPUT_DELIVER,
};

/* `*write_fd` is the kernel's end, for the caller to close. NULL, with errno, on failure.
 * It starts by keeping. */
struct output *output_new(struct event_base *loop, enum cell_event_kind kind, int *write_fd,
                          void (*deliver)(void *arg, const struct cell_event *event), void *arg);
/* Accepts NULL. */
void output_free(struct output *output);

/* What was written before this call is treated by the old mode; what was kept, by the new one. */
void output_set_mode(struct output *output, enum output_mode mode);
/* Takes what has been written, and nothing that is written later. Delivers nothing yet. */
void output_seal(struct output *output);
/* Stops reading, so that the writer blocks. */
void output_hold(struct output *output, bool hold);
/* Text from a stream message. */
void output_add(struct output *output, struct str text);
/* Delivers all whole characters written so far. */
void output_flush(struct output *output);
/* What is being kept, borrowed until the next call. */
struct str output_kept(struct output *output);
