/* The NAME=VALUE pairs of a URL's query. What is returned lives in the arena, ends in a NUL and may hold one.
 */
#pragma once

#include "common/arena.h"

/* Decodes the pair at `*query`, which may be NULL, and moves past it. False at the end. */
bool query_next(struct arena *arena, const char **query, struct str *name, struct str *value);
/* The first value under `name`. Its `ptr` is NULL if there is none. */
struct str query_get(struct arena *arena, const char *query, const char *name);
struct str query_decode(struct arena *arena, struct str text);
