#include <string.h>

#include "faults/layer.h"

static struct str keep(struct arena *arena, struct evbuffer *buffer)
{
    size_t len = evbuffer_get_length(buffer);

    return (struct str){ arena_adopt(arena, buffer_finish(buffer)), len };
}

struct str text_replace(struct arena *arena, struct str text, const char *from, const char *to)
{
    struct evbuffer *out = buffer_new();
    const char *found;

    while (text.len > 0 && (found = memmem(text.ptr, text.len, from, strlen(from)))) {
        size_t before = (size_t)(found - text.ptr);

        evbuffer_add(out, text.ptr, before);
        buffer_add(out, str_from(to));
        text = (struct str){ found + strlen(from), text.len - before - strlen(from) };
    }
    buffer_add(out, text);
    return keep(arena, out);
}

struct str text_join(struct arena *arena, struct str head, struct str tail)
{
    struct evbuffer *out = buffer_new();

    buffer_add(out, head);
    buffer_add(out, tail);
    return keep(arena, out);
}
