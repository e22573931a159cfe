#include "mutate/text.h"

#include <ctype.h>
#include <string.h>

#include "common/utf8.h"

struct str text_drop(UNUSED struct arena *arena, UNUSED struct str text)
{
    return STR("");
}

struct str text_repeat(struct arena *arena, struct str text)
{
    if (text.len == 0)
        return text;
    char *twice = arena_alloc(arena, 2 * text.len + 1, 1);

    memcpy(twice, text.ptr, text.len);
    memcpy(twice + text.len, text.ptr, text.len);
    return (struct str){ twice, 2 * text.len };
}

struct str text_cut(struct arena *arena, struct str text)
{
    struct str half = utf8_prefix(text, text.len / 2);

    return (struct str){ arena_dup(arena, half), half.len };
}

struct str text_swap(struct arena *arena, struct str text)
{
    const char *first = text.len > 0 ? memchr(text.ptr, '\n', text.len) : NULL;
    size_t first_len = first ? (size_t)(first - text.ptr) + 1 : 0;
    const char *second = first ? memchr(first + 1, '\n', text.len - first_len) : NULL;

    if (!second)
        return text;
    size_t second_len = (size_t)(second - first);
    char *swapped = arena_dup(arena, text);

    memcpy(swapped, first + 1, second_len);
    memcpy(swapped + second_len, text.ptr, first_len);
    return (struct str){ swapped, text.len };
}

struct str text_alter(struct arena *arena, struct str text)
{
    char *altered = arena_dup(arena, text);

    for (size_t i = text.len; i-- > 0;) {
        if (!isalnum((unsigned char)altered[i]))
            continue;
        altered[i] = (char)(altered[i] + (strchr("9fzZ", altered[i]) ? -1 : 1)); /* hex stays hex */
        break;
    }
    return (struct str){ altered, text.len };
}
