/* A set of environment variables, in the order they were first set. Zeroed, it is empty. */
#pragma once

#include "common/str.h"

/* Linux starts no program with a longer NAME=VALUE, and has 2 MiB for all of them by default. */
enum { VARS_MAX_ENTRY_BYTES = 128 * 1024 - 1, VARS_MAX_BYTES = 512 * 1024, VARS_MAX_COUNT = 2048 };

struct var {
    char *name, *value;
};

struct vars {
    struct var *items;
    size_t count, bytes;
};

/* Adds a variable from a peer. False, with no change, for an empty name, `=` in the name, NUL in
 * either part, or a set that would pass the limits above. */
bool vars_add(struct vars *vars, struct str name, struct str value);
void vars_set(struct vars *vars, const char *name, const char *value);
/* NULL if it is not set. */
const char *vars_get(const struct vars *vars, const char *name);
/* Lays `top`, which may be NULL, over `vars`. */
void vars_merge(struct vars *vars, const struct vars *top);
bool vars_equal(const struct vars *a, const struct vars *b);
void vars_clear(struct vars *vars);
