#include "common/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { COMPARED_LETTERS = 64, LETTERS_PER_SLIP = 3 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* A slip is a letter added, dropped, changed, or swapped with its neighbour. */
static size_t count_slips(const char *a, size_t a_len, const char *b, size_t b_len)
{
    uint8_t slips[COMPARED_LETTERS + 1][COMPARED_LETTERS + 1];

    for (size_t i = 0; i <= a_len; i++) {
        for (size_t j = 0; j <= b_len; j++) {
            size_t best = i + j;

            if (i > 0 && j > 0)
                best = least(slips[i - 1][j - 1] + !same(a[i - 1], b[j - 1]),
                             least(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = least(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = (uint8_t)best;
        }
    }
    return slips[a_len][b_len];
}

const char *spelling_nearest(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    size_t len = strnlen(word, COMPARED_LETTERS), best = SIZE_MAX;

    for (; *names; names++) {
        size_t name_len = strnlen(*names, COMPARED_LETTERS), slips = count_slips(word, len, *names, name_len);
        bool abbreviates = len >= LETTERS_PER_SLIP && strncasecmp(word, *names, len) == 0;

        if (slips < best && (abbreviates || slips * LETTERS_PER_SLIP <= (len > name_len ? len : name_len))) {
            best = slips;
            nearest = *names;
        }
    }
    return nearest;
}

struct hint spelling_hint(const char *word, const char *const *names)
{
    const char *nearest = spelling_nearest(word, names);
    struct hint hint = { "" };
    size_t len = 0;

    if (nearest)
        len = (size_t)snprintf(hint.text, sizeof(hint.text), "; did you mean '%s'?", nearest);
    for (size_t i = 0; !nearest && names[i] && len < sizeof(hint.text); i++)
        len += (size_t)snprintf(hint.text + len, sizeof(hint.text) - len, "%s%s%s",
                                i ? ", " : " (one of: ", names[i], names[i + 1] ? "" : ")");
    return len < sizeof(hint.text) ? hint : (struct hint){ "" };
}
