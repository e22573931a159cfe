#include "common/scan.h"

#include <ctype.h>
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/utf8.h"

/* Each skip_ function returns the position after what it names, or NULL if that is not there. */

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

static const char *skip_word(const char *at, const char *end, const char *word)
{
    return at && str_starts((struct str){ at, (size_t)(end - at) }, word) ? at + strlen(word) : NULL;
}

static const char *skip_digits(const char *at, const char *end)
{
    const char *first = at;

    while (at && at < end && isdigit((unsigned char)*at))
        at++;
    return at == first ? NULL : at;
}

static const char *skip_number(const char *at, const char *end)
{
    at += at < end && *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.')
        at = skip_digits(at + 1, end);
    if (at && at < end && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-')), end);
    return at;
}

static const char *skip_not_a_number(const char *at, const char *end)
{
    return skip_word(at, end, at == end || *at == 'N' ? "NaN" : *at == '-' ? "-Infinity" : "Infinity");
}

/* The UTF-16 unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    char digits[5] = "";

    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static const char escape_names[] = "\"\\/bfnrt", escape_values[] = "\"\\/\b\f\n\r\t";

/* Passes whole words that hold no quote, backslash or control character. */
static const char *skip_plain(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101U;

    for (uint64_t word; end - at >= (ptrdiff_t)sizeof(word); at += sizeof(word)) {
        memcpy(&word, at, sizeof(word));
        if ((((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ')) & ~word &
            ones * 0x80)
            break;
    }
    return at;
}

static const char *skip_string(const char *at, const char *end)
{
    for (at = skip_word(at, end, "\""); at; at += 2) {
        for (at = skip_plain(at, end); at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ';)
            at++;
        if (at < end && *at == '"')
            return at + 1;
        if (end - at < 2 || *at != '\\' ||
            !((at[1] && strchr(escape_names, at[1])) || escaped_unit(at, end) >= 0))
            break;
    }
    return NULL;
}

static const char *skip_value(const char *at, const char *end, int depth);

static const char *skip_container(const char *at, const char *end, int depth)
{
    bool keyed = *at == '{';
    const char *close = keyed ? "}" : "]";

    at = skip_space(at + 1, end);
    if (skip_word(at, end, close))
        return at + 1;
    while (at && depth < SCAN_MAX_DEPTH) {
        if (keyed && (at = skip_string(skip_space(at, end), end)))
            at = skip_word(skip_space(at, end), end, ":");
        if (!at || !(at = skip_value(skip_space(at, end), end, depth + 1)))
            break;
        at = skip_space(at, end);
        if (skip_word(at, end, close))
            return at + 1;
        at = skip_word(at, end, ",");
    }
    return NULL;
}

static const char *skip_value(const char *at, const char *end, int depth)
{
    switch (at < end ? *at : '\0') {
    case '"':
        return skip_string(at, end);
    case '{':
    case '[':
        return skip_container(at, end, depth);
    case 't':
        return skip_word(at, end, "true");
    case 'f':
        return skip_word(at, end, "false");
    case 'n':
        return skip_word(at, end, "null");
    default: {
        const char *after = skip_number(at, end);

        return after ? after : skip_not_a_number(at, end);
    }
    }
}

bool scan_check(struct str text)
{
    text = str_trim(text);
    return str_starts(text, "{") && skip_value(text.ptr, text.ptr + text.len, 0) == text.ptr + text.len;
}

/* Takes the value that follows the one character of punctuation at the start of `*rest`. */
static bool take_value(struct str *rest, struct str *value)
{
    const char *end = rest->ptr + rest->len, *at = skip_space(rest->ptr + 1, end);
    const char *after = skip_value(at, end, 0);

    if (!after)
        return false;
    *value = (struct str){ at, (size_t)(after - at) };
    *rest = str_trim((struct str){ after, (size_t)(end - after) });
    return true;
}

bool scan_next(struct str *rest, struct str *key, struct str *value)
{
    *rest = str_trim(*rest);
    if (!str_starts(*rest, key ? "{" : "[") && !str_starts(*rest, ","))
        return false;
    return (!key || take_value(rest, key)) && take_value(rest, value);
}

struct str scan_get(struct str object, const char *key)
{
    for (struct str name, value; scan_next(&object, &name, &value);) {
        if (str_is((struct str){ name.ptr + 1, name.len - 2 }, key))
            return value;
    }
    return STR("");
}

bool scan_is_string(struct str value)
{
    return str_starts(value, "\"");
}

static char *put_code_point(char *out, long point)
{
    int extra = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;

    *out++ = (char)(extra ? (0xFF80 >> extra) | (point >> 6 * extra) : point);
    while (extra-- > 0)
        *out++ = (char)(0x80 | ((point >> 6 * extra) & 0x3F));
    return out;
}

/* Decodes the escape at `at` and returns its length. */
static size_t unescape_one(const char *at, const char *end, char **out)
{
    long high = escaped_unit(at, end);

    if (high < 0) {
        *(*out)++ = escape_values[strchr(escape_names, at[1]) - escape_names];
        return 2;
    }

    long low = escaped_unit(at + 6, end);

    if (high >> 10 == 0x36 && low >= 0 && low >> 10 == 0x37) {
        *out = put_code_point(*out, 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
        return 12;
    }
    *out = put_code_point(*out, high >> 11 == 0x1B ? 0xFFFD : high);
    return 6;
}

static struct str unescape(struct arena *arena, struct str string)
{
    const char *at = string.ptr + 1, *end = string.ptr + string.len - 1;

    if (!memchr(at, '\\', string.len - 2))
        return (struct str){ at, string.len - 2 };

    char *text = arena_adopt(arena, xmalloc(string.len)), *out = text;

    for (const char *escape; (escape = memchr(at, '\\', (size_t)(end - at)));) {
        out = mempcpy(out, at, (size_t)(escape - at));
        at = escape + unescape_one(escape, end, &out);
    }
    out = mempcpy(out, at, (size_t)(end - at));
    return (struct str){ text, (size_t)(out - text) };
}

/* Frees the buffer. */
static struct str keep(struct arena *arena, struct evbuffer *buffer)
{
    size_t len = evbuffer_get_length(buffer);

    return (struct str){ arena_adopt(arena, buffer_finish(buffer)), len };
}

static void compact_string(struct arena *arena, struct evbuffer *out, struct str string)
{
    if (!memmem(string.ptr, string.len, "\\ud", 3) && !memmem(string.ptr, string.len, "\\uD", 3)) {
        buffer_add(out, string);
        return;
    }

    /* It may hold a lone surrogate, which many parsers refuse. */
    json_t *repaired = json_text(unescape(arena, string));

    json_append(out, repaired, 0);
    json_decref(repaired);
}

static struct str compact(struct arena *arena, struct str value)
{
    struct evbuffer *out = buffer_new();
    const char *end = value.ptr + value.len;

    for (const char *at = value.ptr, *after; at < end; at = skip_space(after, end)) {
        if (*at == '"' && (after = skip_string(at, end))) {
            compact_string(arena, out, (struct str){ at, (size_t)(after - at) });
        } else if ((after = skip_not_a_number(at, end))) {
            buffer_add(out, STR("null"));
        } else {
            for (after = at + 1; after < end && !strchr("\"NI- \n\t\r", *after);)
                after++;
            evbuffer_add(out, at, (size_t)(after - at));
        }
    }
    return keep(arena, out);
}

struct str scan_text(struct arena *arena, struct str value)
{
    struct str text = scan_is_string(value) ? unescape(arena, value) : compact(arena, value);

    if (utf8_valid(text))
        return text;

    struct evbuffer *repaired = buffer_new();

    utf8_repair(repaired, text);
    return keep(arena, repaired);
}
