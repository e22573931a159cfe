#include "http/framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_LINE_BYTES = 8192, MAX_SIZE_DIGITS = 15 };

struct framing framing_start(struct str length, struct str encoding)
{
    struct framing framing = { .state = BODY_ARRIVING };

    if (encoding.ptr && !length.ptr && strcasecmp(encoding.ptr, "chunked") == 0)
        framing.place = FRAMING_SIZE;
    else if (encoding.ptr || (length.ptr && !str_to_u64(length, INT64_MAX, &framing.left_bytes)))
        framing.state = BODY_MALFORMED;
    else if (framing.left_bytes == 0)
        framing.state = BODY_WHOLE;
    return framing;
}

static enum body_state read_line(struct framing *framing, const char *line, size_t len)
{
    if (framing->place == FRAMING_TRAILERS)
        return len == 0 ? BODY_WHOLE : BODY_ARRIVING;
    if (framing->place == FRAMING_CHUNK_END) {
        framing->place = FRAMING_SIZE;
        return len == 0 ? BODY_ARRIVING : BODY_MALFORMED;
    }

    size_t digits = strspn(line, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > MAX_SIZE_DIGITS ||
        (digits < len && line[digits] != ';' && line[digits] != ' '))
        return BODY_MALFORMED;
    framing->left_bytes = strtoull(line, NULL, 16);
    framing->place = framing->left_bytes > 0 ? FRAMING_CHUNK : FRAMING_TRAILERS;
    return BODY_ARRIVING;
}

static void move_content(struct framing *framing, struct evbuffer *in, struct evbuffer *out)
{
    size_t len =
        evbuffer_get_length(in) < framing->left_bytes ? evbuffer_get_length(in) : framing->left_bytes;

    evbuffer_remove_buffer(in, out, len);
    framing->left_bytes -= len;
    if (framing->left_bytes == 0 && framing->place == FRAMING_PLAIN)
        framing->state = BODY_WHOLE;
    else if (framing->left_bytes == 0)
        framing->place = FRAMING_CHUNK_END;
}

enum body_state framing_take(struct framing *framing, struct evbuffer *in, struct evbuffer *out)
{
    while (framing->state == BODY_ARRIVING && evbuffer_get_length(in) > 0) {
        if (framing->left_bytes > 0) {
            move_content(framing, in, out);
            continue;
        }

        size_t len;
        char *line = evbuffer_readln(in, &len, EVBUFFER_EOL_CRLF_STRICT);
        if (!line && evbuffer_get_length(in) <= MAX_LINE_BYTES)
            break;
        framing->state = line ? read_line(framing, line, len) : BODY_MALFORMED;
        free(line);
    }
    return framing->state;
}
