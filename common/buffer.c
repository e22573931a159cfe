#include "common/buffer.h"

#include "common/mem.h"

struct evbuffer *buffer_new(void)
{
    return must(evbuffer_new());
}

void buffer_add(struct evbuffer *buffer, struct str bytes)
{
    if (bytes.len > 0)
        evbuffer_add(buffer, bytes.ptr, bytes.len);
}

struct str buffer_str(struct evbuffer *buffer)
{
    size_t len = evbuffer_get_length(buffer);

    return len > 0 ? (struct str){ must(evbuffer_pullup(buffer, -1)), len } : STR("");
}

char *buffer_finish(struct evbuffer *buffer)
{
    char *text = str_dup(buffer_str(buffer));

    evbuffer_free(buffer);
    return text;
}
