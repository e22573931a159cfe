/* What the benchmark measures, read from a file. */
#pragma once

#include "common/arena.h"
#include "transport/step.h"

enum { MAX_LANGUAGES = 32 };

struct measure;

/* Code and what it must give. What is NULL or 0 is not checked. */
struct cell {
    struct str code;
    struct str text, out, out_part;
    const char *out_sha256;
    size_t result_count;
};

struct bench_language {
    const char *name;
    struct cell cell; /* does next to nothing */
    struct str hang;  /* runs until it is interrupted */
    struct str version;
};

struct variables {
    const struct pair *items;
    size_t count;
};

/* One metric in one language. */
struct workload {
    const char *name, *title;
    const char *relative_to; /* another metric's name, or NULL */
    const struct measure *measure;
    const struct bench_language *language; /* NULL if the measure runs no cell */
    struct cell cell;
    struct variables envs, context_envs, sandbox_envs;
    const char **clauses; /* that a right answer depends on; ended by NULL */
    uint64_t deadline_ms; /* of each call */
    size_t samples;       /* the most in one round */
    bool optional;        /* runs only when asked for */
    bool gated;
};

struct workloads {
    struct workload *items;
    size_t count;
    struct bench_language *languages;
    size_t language_count;
    struct str machine; /* Python that describes the target's machine */
    uint64_t deadline_ms;
    const char **optional; /* the names of metrics that are optional in some language; ended by NULL */
    bool narrowed;         /* a workload that is not optional was left out */
};

/* What the command line asks for. Each list ends with NULL. */
struct workload_choice {
    const char **metrics;   /* globs; none means every metric that is not optional */
    const char **also;      /* globs of further metrics */
    const char **languages; /* none means all */
};

/* Returns NULL, or what is wrong with the file. Everything lives in `arena`. */
const char *workloads_load(struct arena *arena, const char *path, struct workloads *workloads);

/* Keeps the workloads that were asked for. Returns NULL, or which part of `choice` fits nothing. */
const char *workloads_select(struct arena *arena, struct workloads *workloads,
                             const struct workload_choice *choice);
