/* The reasons for the gate's verdict, and the exit status that follows. */
#pragma once

#include <event2/buffer.h>

#include "common/mem.h"

/* Gravest first. */
enum reason { REASON_FAILED, REASON_SLOWER, REASON_UNMEASURED, REASON_NOTE, REASON_KINDS };

struct reasons {
    struct {
        char **lines;
        size_t count;
    } of[REASON_KINDS];
};

void reasons_add(struct reasons *reasons, enum reason kind, const char *format, ...) PRINTF(3, 4);
/* Writes the verdict and its reasons in a few lines, frees the reasons and returns the exit status. */
int reasons_conclude(struct reasons *reasons, struct evbuffer *out);
