/* Values and matchers as short lines for people: valid UTF-8, without control characters. */
#pragma once

#include <jansson.h>

#include "common/yaml/yaml.h"
#include "transport/transport.h"

/* In quotes, with escapes. Of a long text, the part around byte `focus`, and its size. */
const char *show_text(struct arena *arena, struct str text, size_t focus);
/* The same for any value, without the secrets of `endpoint`, which may be NULL. "nothing" for NULL. */
const char *show_value(struct arena *arena, const struct endpoint *endpoint, const json_t *value,
                       size_t focus);
const char *show_matcher(struct arena *arena, const struct yaml *matcher);
/* A copy that is fit to store, with long texts and lists cut and without secrets. */
json_t *show_abridged(const struct endpoint *endpoint, const json_t *value);
/* The text with each control character but the newline escaped. */
const char *show_plain(struct arena *arena, struct str text);
