/* How the files of this folder record errors, beyond yaml_fail. */
#pragma once

#include "common/yaml/yaml.h"

/* Whether an error at `node` would be left out, so that nobody need work out its message. */
bool yaml_is_told(const struct yaml *node);
/* Records that `map` lacks `key`. Unlike other errors, a map can have several of these. */
void yaml_fail_missing(const struct yaml *map, const char *key);
