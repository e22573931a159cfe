/* A pipe that children write to, read from the loop. */
#pragma once

#include <event2/event.h>

#include "common/str.h"

enum { OUTPUT_PIPE_MAX_CHUNK_BYTES = 64 * 1024 };

struct output_pipe;

/* Gets borrowed bytes. It may call output_pipe_enable, but not free the pipe. */
typedef void output_pipe_reader(void *arg, struct str bytes);

/* The caller closes `*writer`, the other end. NULL, with errno, on failure. */
struct output_pipe *output_pipe_new(struct event_base *loop, output_pipe_reader *read, void *arg,
                                    int *writer);
/* Accepts NULL. */
void output_pipe_free(struct output_pipe *pipe);
/* It starts enabled. While it is not, the pipe fills and its writers block. */
void output_pipe_enable(struct output_pipe *pipe, bool enabled);
/* Reads what the pipe holds now, enabled or not, and no more, however fast it is refilled. */
void output_pipe_drain(struct output_pipe *pipe);
