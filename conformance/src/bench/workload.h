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
    size_t samples; /* the most in one round */
    bool optional;  /* runs only when asked for */
    bool gated;
};

struct workloads {
    struct workload *items;
    size_t count;
    struct bench_language *languages;
    size_t language_count;
    struct str machine; /* Python that describes the target's machine */
};

/* Returns NULL, or what is wrong with the file. Everything lives in `arena`. */
const char *workloads_load(struct arena *arena, const char *path, struct workloads *workloads);

/* Keeps the workloads and languages asked for. With no `globs` that is every metric that is not optional;
 * with no `languages`, every language. Both end with NULL. Returns NULL, or which of them fits nothing. */
const char *workloads_select(struct arena *arena, struct workloads *workloads, const char *const *globs,
                             const char *const *languages);
