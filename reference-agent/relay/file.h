/* Carries a file's content to an outlet. */
#pragma once

#include "files/disk.h"
#include "relay/wire.h"

/* How a dialect writes it. */
struct file_encoder {
    /* Appends the message that stands for a piece. */
    void (*encode)(struct evbuffer *out, struct str piece);
    /* Finishes or cuts the outlet. `error` is an errno, or 0; `begun` says that a piece has been sent. */
    void (*end)(struct outlet *outlet, int error, bool begun);
};

/* Takes over the outlet. Writes nothing before it returns. */
void relay_file(struct event_base *loop, struct disk *disk, struct str path, const char *home,
                struct outlet *outlet, const struct file_encoder *encoder);
