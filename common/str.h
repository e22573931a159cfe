/* Borrowed bytes with a length. They may hold NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct str {
    const char *ptr;
    size_t len;
};

#define STR(literal) ((struct str){ "" literal, sizeof(literal) - 1 })

/* NULL gives the empty string. */
struct str str_from(const char *text);
bool str_eq(struct str a, struct str b);
bool str_is(struct str a, const char *text);
bool str_starts(struct str text, const char *prefix);
bool str_has_nul(struct str text);
/* Without leading and trailing ASCII white space. */
struct str str_trim(struct str text);
/* A copy with a closing NUL, for the caller to free. */
char *str_dup(struct str text);
/* Decimal digits and nothing else, up to `max`. */
bool str_to_u64(struct str text, uint64_t max, uint64_t *value);
