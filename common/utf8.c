#include "common/utf8.h"

#include <string.h>

enum shape { WHOLE, CUT_SHORT, MALFORMED };

/* Classifies the first character by table 3-7 of the Unicode standard; *len is what it spans. */
static enum shape first_character(const unsigned char *at, size_t left, size_t *len)
{
    unsigned lead = at[0];
    size_t need = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;

    *len = 1;
    if (lead >= 0x80 && (lead < 0xC2 || lead > 0xF4))
        return MALFORMED;
    for (; *len < need; ++*len, low = 0x80, high = 0xBF) {
        if (*len == left)
            return CUT_SHORT;
        if (at[*len] < low || at[*len] > high)
            return MALFORMED;
    }
    return WHOLE;
}

static size_t valid_length(struct str text)
{
    size_t at = 0, len;

    while (at < text.len) {
        uint64_t word;

        if (text.len - at >= sizeof(word)) {
            memcpy(&word, text.ptr + at, sizeof(word));
            if (!(word & 0x8080808080808080U)) {
                at += sizeof(word);
                continue;
            }
        }
        if (first_character((const unsigned char *)text.ptr + at, text.len - at, &len) != WHOLE)
            break;
        at += len;
    }
    return at;
}

bool utf8_valid(struct str text)
{
    return valid_length(text) == text.len;
}

size_t utf8_complete(struct str text)
{
    size_t len;

    for (size_t back = 1; back <= 3 && back <= text.len; back++) {
        if (first_character((const unsigned char *)text.ptr + text.len - back, back, &len) == CUT_SHORT)
            return text.len - back;
    }
    return text.len;
}

struct str utf8_prefix(struct str text, size_t max)
{
    if (text.len > max)
        text.len = utf8_complete((struct str){ text.ptr, max });
    return text;
}

void utf8_repair(struct evbuffer *out, struct str text)
{
    while (text.len > 0) {
        size_t good = valid_length(text), bad = 0;

        evbuffer_add(out, text.ptr, good);
        if (good < text.len) {
            first_character((const unsigned char *)text.ptr + good, text.len - good, &bad);
            evbuffer_add(out, "\xEF\xBF\xBD", 3);
        }
        text = (struct str){ text.ptr + good + bad, text.len - good - bad };
    }
}

size_t utf8_decode(struct str text, uint32_t *code_point)
{
    const unsigned char *at = (const unsigned char *)text.ptr;
    size_t len;

    first_character(at, text.len, &len);
    *code_point = len == 1 ? at[0] : at[0] & (0xFFU >> (len + 1));
    for (size_t i = 1; i < len; i++)
        *code_point = *code_point << 6 | (at[i] & 0x3FU);
    return len;
}
