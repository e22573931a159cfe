#include "transport/headers.h"

#include <nghttp2/nghttp2.h>
#include <strings.h>

static const char *const bad_tokens[] = {
    [TOKEN_WRONG] = "bm90LXRoZS10b2tlbi1vZi10aGlzLXNhbmRib3gtLS0", /* 32 bytes in base64url */
    [TOKEN_MALFORMED] = "not base64url!",
};

const char *headers_token(const struct endpoint *endpoint, enum token_mode mode)
{
    return mode == TOKEN_RIGHT ? endpoint->token : bad_tokens[mode];
}

bool headers_is(struct pair header, struct str name)
{
    return name.len == header.name.len && strncasecmp(name.ptr, header.name.ptr, name.len) == 0;
}

/* A NULL value removes the header. */
static void put(struct headers *headers, struct pair header)
{
    size_t kept = 0;

    for (size_t i = 0; i < headers->count; i++)
        if (!headers_is(headers->items[i], header.name))
            headers->items[kept++] = headers->items[i];
    headers->count = kept;
    if (header.value.ptr) {
        headers->items = xrealloc(headers->items, kept + 1, sizeof(header));
        headers->items[headers->count++] = header;
    }
}

void headers_set(struct headers *headers, const char *name, const char *value)
{
    put(headers, (struct pair){ str_from(name), value ? str_from(value) : (struct str){ 0 } });
}

static bool is_sendable(struct pair header)
{
    for (size_t i = 0; i < header.name.len; i++) {
        char c = header.name.ptr[i];
        uint8_t lower = c >= 'A' && c <= 'Z' ? (uint8_t)(c - 'A' + 'a') : (uint8_t)c;

        if (!nghttp2_check_header_name(&lower, 1))
            return false;
    }
    return header.name.len > 0 &&
           nghttp2_check_header_value((const uint8_t *)header.value.ptr, header.value.len);
}

bool headers_complete(struct headers *headers, const char *const *token_names,
                      const struct endpoint *endpoint, const struct step *step, struct recorder *recorder)
{
    headers_set(headers, "User-Agent", "cellcheck/" CELLCHECK_VERSION);
    for (const char *const *name = token_names; *name; name++)
        headers_set(headers, *name, endpoint->token);
    for (size_t i = 0; i < endpoint->header_count; i++)
        put(headers, endpoint->headers[i]);
    for (const char *const *name = token_names; *name && step->token != TOKEN_RIGHT; name++)
        headers_set(headers, *name, bad_tokens[step->token]);
    for (size_t i = 0; i < step->header_count; i++)
        put(headers, step->headers[i]);

    for (size_t i = 0; i < headers->count; i++) {
        struct str name = headers->items[i].name;

        if (!is_sendable(headers->items[i])) {
            recorder_stop(recorder, OUTCOME_UNREACHABLE,
                          "the header \"%.*s\" has a line break or another character that HTTP forbids",
                          (int)name.len, name.ptr);
            return false;
        }
    }
    return true;
}
