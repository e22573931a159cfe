#include "http/query.h"

#include <event2/http.h>
#include <string.h>

struct str query_decode(struct arena *arena, struct str text)
{
    struct str decoded;

    decoded.ptr = arena_adopt(arena, must(evhttp_uridecode(arena_dup(arena, text), true, &decoded.len)));
    return decoded;
}

bool query_next(struct arena *arena, const char **query, struct str *name, struct str *value)
{
    const char *pair = *query;

    if (!pair || !*pair)
        return false;

    size_t len = strcspn(pair, "&"), name_len = strcspn(pair, "&="), skipped = name_len + (name_len < len);
    *name = query_decode(arena, (struct str){ pair, name_len });
    *value = query_decode(arena, (struct str){ pair + skipped, len - skipped });
    *query = pair + len + (pair[len] == '&');
    return true;
}

struct str query_get(struct arena *arena, const char *query, const char *name)
{
    for (struct str key, value; query_next(arena, &query, &key, &value);) {
        if (str_is(key, name))
            return value;
    }
    return (struct str){ 0 };
}
