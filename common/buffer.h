/* libevent's buffers in terms of struct str. */
#pragma once

#include <event2/buffer.h>

#include "common/str.h"

struct evbuffer *buffer_new(void);
void buffer_add(struct evbuffer *buffer, struct str bytes);
/* The content in one piece, borrowed until the buffer next changes. */
struct str buffer_str(struct evbuffer *buffer);
/* Frees the buffer and returns its content with a closing NUL, for the caller to free. */
char *buffer_finish(struct evbuffer *buffer);
