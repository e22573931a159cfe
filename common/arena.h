/* Memory that is freed in one go. */
#pragma once

#include <stddef.h>

#include "common/mem.h"
#include "common/str.h"

struct arena;

struct arena *arena_new(void);
/* Accepts NULL. */
void arena_free(struct arena *arena);

/* Zeroed and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
/* A copy with a closing NUL. */
char *arena_dup(struct arena *arena, struct str text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF(2, 3);
/* Takes over a block from malloc, and returns it. */
void *arena_adopt(struct arena *arena, void *block);
