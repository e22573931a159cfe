#pragma once

#include <jansson.h>

/* A list with one result for each run among `results`: shards are joined, and whole results stay as they
 * are. NULL, after a line on stderr, if a shard is missing or repeated. */
json_t *merge_shards(const json_t *results);
