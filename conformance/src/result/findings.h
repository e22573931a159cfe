/* A result's failures, grouped by cause. */
#pragma once

#include <jansson.h>

/* The `findings` of result.json, gravest first, made from its cases and clauses. For the caller to free. */
json_t *findings_new(const json_t *result);
