/* One HTTP/2 connection that carries one gRPC call at a time. */
#pragma once

#include <event2/buffer.h>

#include "transport/address.h"
#include "transport/headers.h"

struct channel;

/* Both arguments must outlive the channel. */
struct channel *channel_new(const struct endpoint *endpoint, const struct address *address);
void channel_free(struct channel *channel);

/* Sends `body`, which is framed already, and drains it. Tells `recorder` what comes back, as the answer
 * to `step`. */
void channel_call(struct channel *channel, const char *path, const struct headers *metadata,
                  struct evbuffer *body, const struct step *step, struct recorder *recorder);
