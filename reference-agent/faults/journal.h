/* Writes the shape of each request to a file, a JSON line each, before the request is checked. It never
 * writes code, a variable's value, a directory or a token. docs/faults.md has the keys. */
#pragma once

#include "relay/wire.h"

struct journal;

/* Appends to the file. NULL, after logging why, if it cannot be opened. `inner` may be NULL. */
struct journal *journal_new(const char *path, struct wire *inner);
/* Accepts NULL. */
void journal_free(struct journal *journal);
struct wire *journal_wire(struct journal *journal);
