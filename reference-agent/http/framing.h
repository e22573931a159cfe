/* Finds a request's body in the bytes of its connection, by its length or its chunks. It does no I/O. */
#pragma once

#include "common/buffer.h"

enum body_state { BODY_WHOLE, BODY_ARRIVING, BODY_MALFORMED };

/* Zeroed, it is a body that has ended. */
struct framing {
    enum body_state state;
    enum { FRAMING_PLAIN, FRAMING_SIZE, FRAMING_CHUNK, FRAMING_CHUNK_END, FRAMING_TRAILERS } place;
    uint64_t left_bytes;
};

/* From the headers Content-Length and Transfer-Encoding, whose `ptr` is NULL if absent. */
struct framing framing_start(struct str length, struct str encoding);
/* Moves what `in` has of the body to `out`, and leaves what follows it. */
enum body_state framing_take(struct framing *framing, struct evbuffer *in, struct evbuffer *out);
