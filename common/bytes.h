/* Random identifiers, hex and base64. */
#pragma once

#include "common/str.h"

/* Writes 2 * len lower-case digits and a NUL. */
void hex_encode(const void *bytes, size_t len, char *out);
/* Straight from the operating system, so that two restores of one VM snapshot draw different bytes. */
void random_bytes(void *out, size_t len);
/* Writes `digits` random hex digits (an even number, at most 128) and a NUL. */
void random_hex(char *out, size_t digits);

/* The standard alphabet, padded. The caller frees the result. */
char *base64_encode(struct str bytes);
/* NULL if `text` is not padded standard base64. The caller frees the result, which ends in a NUL. */
char *base64_decode(struct str text, size_t *len);
