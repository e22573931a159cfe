/* Failures that are not news: those of a known-failures file (docs/cli.md has its form), or of a baseline. */
#pragma once

#include "load/catalogue.h"

struct known;

/* `name` is a path, or that of a file that comes with cellcheck. On NULL, `*error` says why. Both live in the
 * catalogue's arena. */
struct known *known_load(const struct catalogue *catalogue, const char *name, const char **error);
/* Every failure of a result. It lives in `arena`, and borrows from the result. */
struct known *known_from_result(struct arena *arena, const json_t *result);

/* In the rest, `known` may be NULL, and `entry` is an item of result.json's `cases`. */

/* The reason that is given for one of the entry's failures, or NULL if that is new. */
const char *known_reason(const struct known *known, const json_t *entry, const json_t *failure);
/* Marks the entry's failures that are known, and gives it their reason. */
void known_mark(const struct known *known, json_t *entry);
/* Whether the case should have shown a steady finding that no case of the result has. */
bool known_misses(const struct known *known, const json_t *result, const json_t *entry);
/* Adds a text to the result's `problems` for each item that has gone stale or names nothing. */
void known_audit(const struct known *known, const struct catalogue *catalogue, json_t *result);
/* Writes the result's failures, keeping the reasons in `before` and what it says of cases that were not
 * measured. On failure errno says why. */
bool known_write(const char *path, const struct known *before, const struct catalogue *catalogue,
                 const json_t *result);
