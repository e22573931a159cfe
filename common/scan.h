/* Slices of JSON, for the texts that carry a cell's output. jansson would refuse big integers, NaN, lone
 * surrogates and stray bytes, would respell every float, and is too slow for 100 MB. */
#pragma once

#include "common/arena.h"

enum { SCAN_MAX_DEPTH = 1000 };

/* Whether `text` is one well-formed object. The other functions take only slices of such a text, or
 * the empty slice that stands for an absent value. */
bool scan_check(struct str text);

/* The first call gets a whole object or array, and each call moves `*rest` past one member. For an
 * array `key` is NULL. */
bool scan_next(struct str *rest, struct str *key, struct str *value);
/* Empty if `object` is none, or lacks the key. */
struct str scan_get(struct str object, const char *key);

bool scan_is_string(struct str value);
/* A string's content, or any other value's compact JSON, as valid UTF-8. NaN and Infinity become null. */
struct str scan_text(struct arena *arena, struct str value);
