/* The order in which samples are taken. Each round gives every subject a fresh sandbox; the subjects then
 * take turns at each workload, and a different one goes first each time. */
#pragma once

#include "bench/series.h"
#include "bench/subject.h"

enum { BENCH_MAX_SUBJECTS = 12 };

struct bench {
    struct workloads workloads;
    struct subject subjects[BENCH_MAX_SUBJECTS];
    size_t subject_count;
    size_t rounds;
    struct series *series;
    struct samples contention; /* taken between rounds, when no sandbox of ours is alive */
};

struct series *bench_series(const struct bench *bench, size_t subject, size_t workload);
/* Fills `series`, with progress on stderr. Returns early after Ctrl-C. */
void bench_run(struct bench *bench);
void bench_close(struct bench *bench);
