/* A step's parts as JSON. */
#pragma once

#include "transport/step.h"

/* An object of strings. What is not UTF-8 becomes U+FFFD; NUL is kept, in names too. */
json_t *pairs_json(const struct pair *pairs, size_t count);
/* Sets a string member, unless value.ptr is NULL. */
void pairs_set(json_t *object, const char *key, struct str value);
/* Lays the step's `fields` and its unknown field over `request`, and returns that. */
json_t *pairs_overlay(json_t *request, const struct step *step);
