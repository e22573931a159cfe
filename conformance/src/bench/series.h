/* All that was seen of one workload on one subject. */
#pragma once

#include "bench/workload.h"
#include "stats/stats.h"

struct series {
    struct samples samples;
    size_t failures, failed_rounds;
    char *first_failure;
    char *skipped;       /* why this subject has no such measure; NULL if it has */
    const char *start;   /* of a first cell: "lazy" or "pre-started" */
    size_t output_bytes; /* of one sample */
    json_t *kernel_files;
};

/* Counts a failure. Takes over `why`. */
void series_fail(struct series *series, char *why);
void series_skip(struct series *series, const char *why);
void series_free(struct series *series);
