#include "kernels/template.h"

#include <string.h>

#include "common/buffer.h"
#include "common/bytes.h"
#include "common/mem.h"

char *template_fill(const char *text, const char *const *pairs)
{
    struct evbuffer *out = buffer_new();

    while (*text) {
        const char *const *pair = pairs;

        while (*pair && strncmp(text, *pair, strlen(*pair)) != 0)
            pair += 2;

        size_t len = *pair ? strlen(*pair) : 1 + strcspn(text + 1, "{");

        buffer_add(out, *pair ? str_from(pair[1]) : (struct str){ text, len });
        text += len;
    }
    return buffer_finish(out);
}

char *template_escape(const char *bytes)
{
    char *escaped = xcalloc(strlen(bytes) + 1, 4);

    for (char *out = escaped; *bytes; bytes++, out += 4)
        hex_encode(bytes, 1, stpcpy(out, "\\x"));
    return escaped;
}
