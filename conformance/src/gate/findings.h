/* What the gate found, and the exit status that follows. */
#pragma once

#include <event2/buffer.h>

#include "common/mem.h"

/* Gravest first. */
enum finding { FINDING_FAILED, FINDING_SLOWER, FINDING_UNMEASURED, FINDING_NOTE, FINDING_KINDS };

struct findings {
    struct {
        char **lines;
        size_t count;
    } of[FINDING_KINDS];
};

void findings_add(struct findings *findings, enum finding kind, const char *format, ...) PRINTF(3, 4);
/* Writes the verdict and its reasons in a few lines, frees the findings and returns the exit status. */
int findings_conclude(struct findings *findings, struct evbuffer *out);
