/* A target's URL. Nothing is dialled. */
#include <string.h>

#include "fuzz/fuzz.h"
#include "transport/address.h"

void fuzz(struct str input)
{
    struct arena *arena = arena_new();
    const struct address *address = address_parse(arena, arena_dup(arena, input));

    if (address) {
        REQUIRE(address->host[0] != '\0' && !strpbrk(address->authority, "/@ \r\n"));
        REQUIRE(address->prefix[0] == '\0' || address->prefix[0] == '/');
    }
    arena_free(arena);
}
