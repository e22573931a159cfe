#include "transport/secrets.h"

#include <string.h>

#include "common/buffer.h"
#include "common/utf8.h"

/* Shorter header values, such as a port or "true", are settings, and would match all over. */
enum { MIN_HEADER_SECRET_BYTES = 8, MIN_SECRET_BYTES = 4 };

static size_t match(struct str text, struct str secret, size_t min_len)
{
    bool found = secret.len >= min_len && secret.len <= text.len && !memcmp(text.ptr, secret.ptr, secret.len);

    return found ? secret.len : 0;
}

/* A value such as "Bearer abc" may come back without its first word. */
static struct str last_word(struct str value)
{
    const char *space = value.len ? memrchr(value.ptr, ' ', value.len) : NULL;

    return space ? (struct str){ space + 1, value.len - (size_t)(space + 1 - value.ptr) } : value;
}

static struct str proxy_password(const char *proxy)
{
    const char *at = proxy ? strrchr(proxy, '@') : NULL;
    const char *colon = at ? memrchr(proxy, ':', (size_t)(at - proxy)) : NULL;

    return colon ? (struct str){ colon + 1, (size_t)(at - colon - 1) } : STR("");
}

static size_t longest_match(struct str text, const struct str *secrets, size_t count)
{
    size_t longest = 0;

    for (size_t i = 0; i < count; i++) {
        size_t len = match(text, secrets[i], MIN_SECRET_BYTES);

        longest = len > longest ? len : longest;
    }
    return longest;
}

static size_t list_secrets(const struct endpoint *endpoint, struct str **list)
{
    struct str *secrets = NULL;
    size_t count = 0;

    if (endpoint) {
        PUSH(secrets, count) = str_from(endpoint->token);
        PUSH(secrets, count) = proxy_password(endpoint->proxy);
    }
    for (size_t i = 0; endpoint && i < endpoint->header_count; i++) {
        struct str value = endpoint->headers[i].value;

        if (value.len >= MIN_HEADER_SECRET_BYTES)
            PUSH(secrets, count) = value;
        if (last_word(value).len >= MIN_HEADER_SECRET_BYTES)
            PUSH(secrets, count) = last_word(value);
    }
    *list = secrets;
    return count;
}

size_t secrets_hide(struct evbuffer *out, const struct endpoint *endpoint, struct str text, size_t max)
{
    struct str *secrets;
    size_t count = list_secrets(endpoint, &secrets);
    size_t end = utf8_prefix(text, max).len, copied = 0, at = 0;

    while (at < end) {
        size_t len = longest_match((struct str){ text.ptr + at, text.len - at }, secrets, count);

        if (len > 0) {
            buffer_add(out, (struct str){ text.ptr + copied, at - copied });
            buffer_add(out, STR("<secret>"));
            copied = at + len;
        }
        at += len > 0 ? len : 1;
    }
    if (at > copied)
        buffer_add(out, (struct str){ text.ptr + copied, at - copied });
    free(secrets);
    return at;
}
