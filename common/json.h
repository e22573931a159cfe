/* jansson in terms of struct str. */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>

#include "common/str.h"

/* Any JSON value, NUL in strings included. `error` may be NULL. */
json_t *json_parse(struct str text, json_error_t *error);
/* Empty unless `value` is a string. */
struct str json_str(const json_t *value);
struct str json_get_str(const json_t *object, const char *key);
/* Whether two objects have the same value under `key`, or both have none. */
bool json_agree(const json_t *a, const json_t *b, const char *key);
/* Whether the array has an item equal to `wanted`. */
bool json_holds(const json_t *array, const json_t *wanted);
/* A JSON string of any bytes; what is not UTF-8 becomes U+FFFD. */
json_t *json_text(struct str bytes);
/* Appends `value` in compact form. `flags` are jansson's, such as JSON_ENSURE_ASCII. */
void json_append(struct evbuffer *out, const json_t *value, size_t flags);
