/* Keeps an endpoint's token, header values and proxy password out of text that people will see. */
#pragma once

#include <event2/buffer.h>

#include "transport/transport.h"

/* Appends `text` with each secret replaced by <secret>, stopping after about `max` of its bytes.
 * Returns how many it took. `endpoint` may be NULL. */
size_t secrets_hide(struct evbuffer *out, const struct endpoint *endpoint, struct str text, size_t max);
