/* Known failures; docs/cli.md has the file's form. */
#pragma once

#include "load/catalogue.h"

struct known;

/* On NULL, `*error` says why. Both live in the catalogue's arena. */
struct known *known_load(const struct catalogue *catalogue, const char *path, const char **error);
/* Turns the verdict of `entry`, an item of result.json's `cases`, into `known` if the file foresaw it. An
 * entry of the file that has gone stale adds a text to `problems`. `known` may be NULL. */
void known_apply(const struct known *known, json_t *entry, json_t *problems);
/* Adds a text to `problems` for each entry that names no case. */
void known_check_names(const struct known *known, const struct catalogue *catalogue, json_t *problems);
/* Writes the failures among `cases`, keeping the reasons in `known` and its entries for cases that were not
 * measured. On failure errno says why. */
bool known_write(const char *path, const struct known *known, const struct catalogue *catalogue,
                 const json_t *cases);
