/* Text that a case describes instead of writing out: a scalar, {repeat, times}, {hex}, {from}, or a
 * list of them. */
#pragma once

#include <jansson.h>

#include "common/yaml/yaml.h"

enum { BLOB_MAX_BYTES = 256 << 20 };

/* Records an error in the file if `node` is no such thing, or is too large. Accepts NULL. `names`, ended by
 * NULL, are the steps that it may refer to. */
void blob_check(const struct yaml *node, const char *const *names);
/* The same for a path into an earlier step. */
void path_check(const struct yaml *path, const char *const *names);
/* Of a checked node. The pointer is NULL only if `node` is. `earlier` has the view of each named step. */
struct str blob_build(struct arena *arena, const struct yaml *node, const json_t *earlier);
