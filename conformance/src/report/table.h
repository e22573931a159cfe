/* A table of plain texts, for a terminal or for Markdown. */
#pragma once

#include <event2/buffer.h>

#include "common/mem.h"

struct table {
    const char *alignments; /* a letter for each column: l or r */
    char **cells;           /* row by row; the first row is the heading */
    size_t count;
};

struct table table_with(const char *alignments, const char *const *headings);
void table_add(struct table *table, const char *format, ...) PRINTF(2, 3);
/* Each writes nothing if there is only a heading, and frees the cells. Empty columns are left out. */
void table_for_terminal(struct evbuffer *out, struct table *table);
void table_for_markdown(struct evbuffer *out, struct table *table);
