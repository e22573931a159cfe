/* Values and matchers as short lines for people: valid UTF-8, without control characters. */
#pragma once

#include <jansson.h>

#include "common/yaml/yaml.h"

/* In quotes, with escapes. Of a long text, the part around byte `focus`, and its size. */
const char *show_text(struct arena *arena, struct str text, size_t focus);
/* "nothing" for NULL. */
const char *show_value(struct arena *arena, const json_t *value);
const char *show_matcher(struct arena *arena, const struct yaml *matcher);
/* A copy that is fit to store, with long texts and lists cut. */
json_t *show_abridged(const json_t *value);
/* The text with each control character but the newline escaped. */
const char *show_plain(struct arena *arena, struct str text);
