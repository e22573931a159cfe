/* UTF-8 in streams that arrive in pieces and may be malformed. */
#pragma once

#include <event2/buffer.h>

#include "common/str.h"

bool utf8_valid(struct str text);
/* The length of `text` without a last character that more bytes could still complete. */
size_t utf8_complete(struct str text);
/* The longest prefix of at most `max` bytes that does not split a character. */
struct str utf8_prefix(struct str text, size_t max);
/* Appends `text` with each maximal ill-formed run replaced by U+FFFD, as Unicode recommends. */
void utf8_repair(struct evbuffer *out, struct str text);
/* Decodes the first character of valid, non-empty text and returns its length. */
size_t utf8_decode(struct str text, uint32_t *code_point);
