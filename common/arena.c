#include "common/arena.h"

/* Blocks stay separate so that AddressSanitizer sees the bounds of each. */
struct arena {
    void **blocks;
    size_t count;
};

struct arena *arena_new(void)
{
    return NEW(struct arena);
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    free(arena);
}

void *arena_adopt(struct arena *arena, void *block)
{
    PUSH(arena->blocks, arena->count) = block;
    return block;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    return arena_adopt(arena, xcalloc(count, size));
}

char *arena_dup(struct arena *arena, struct str text)
{
    return arena_adopt(arena, str_dup(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    return arena_adopt(arena, text);
}
