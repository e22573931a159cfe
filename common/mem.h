/* Allocation. Running out of memory aborts here, so no caller checks for it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(ptr, type, member) ((type *)(void *)((char *)(ptr)-offsetof(type, member)))
#define NEW(type) ((type *)xcalloc(1, sizeof(type)))
#define UNUSED __attribute__((unused))
#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Returns `allocated`, or aborts if a library gave NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *old, size_t count, size_t size);
char *xstrdup(const char *text);
char *xasprintf(const char *format, ...) PRINTF(1, 2);
char *xvasprintf(const char *format, va_list args) PRINTF(1, 0);

/* Makes room for item number `count` of an array that only this function has sized. */
void *xgrow(void *items, size_t count, size_t size);
/* Appends to such an array: PUSH(list->items, list->count) = item; */
#define PUSH(items, count) (*((items) = xgrow((items), (count), sizeof(*(items))), &(items)[(count)++]))
