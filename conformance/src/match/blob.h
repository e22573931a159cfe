/* Text that a case describes instead of writing out: a scalar, {repeat, times}, {hex}, or a list of them. */
#pragma once

#include "common/yaml/yaml.h"

enum { BLOB_MAX_BYTES = 256 << 20 };

/* Records an error in the file if `node` is no such thing, or is too large. Accepts NULL. */
void blob_check(const struct yaml *node);
/* Of a checked node. The pointer is NULL only if `node` is. */
struct str blob_build(struct arena *arena, const struct yaml *node);
