#include "common/str.h"

#include <ctype.h>
#include <string.h>

#include "common/mem.h"

struct str str_from(const char *text)
{
    return text ? (struct str){ text, strlen(text) } : STR("");
}

bool str_eq(struct str a, struct str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

bool str_is(struct str a, const char *text)
{
    return str_eq(a, str_from(text));
}

bool str_starts(struct str text, const char *prefix)
{
    size_t len = strlen(prefix);

    return text.len >= len && str_is((struct str){ text.ptr, len }, prefix);
}

bool str_has_nul(struct str text)
{
    return text.len > 0 && memchr(text.ptr, '\0', text.len);
}

struct str str_trim(struct str text)
{
    while (text.len > 0 && isspace((unsigned char)text.ptr[0]))
        text = (struct str){ text.ptr + 1, text.len - 1 };
    while (text.len > 0 && isspace((unsigned char)text.ptr[text.len - 1]))
        text.len--;
    return text;
}

char *str_dup(struct str text)
{
    char *copy = xmalloc(text.len + 1);

    if (text.len > 0)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return copy;
}

bool str_to_u64(struct str text, uint64_t max, uint64_t *value)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < text.len; i++) {
        if (!isdigit((unsigned char)text.ptr[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.ptr[i] - '0', &sum))
            return false;
    }
    if (text.len == 0 || sum > max)
        return false;
    *value = sum;
    return true;
}
