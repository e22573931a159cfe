/* Reads a streamed answer of the HTTP dialect into a recorder: a cell's JSON lines, or a command's
 * Connect frames. It does no I/O, and takes the bytes in pieces of any size. */
#pragma once

#include <event2/buffer.h>

#include "transport/recorder.h"

struct http_stream {
    struct recorder *recorder;
    struct evbuffer *pending; /* a line or frame that is not whole yet; the caller's to make and free */
    bool finished;            /* Connect's closing frame has come */
};

/* `arg` is a struct http_stream. */
void cell_lines_feed(void *arg, struct str bytes);
void cell_lines_end(struct http_stream *stream);

void command_frames_feed(void *arg, struct str bytes);
void command_frames_end(struct http_stream *stream);
