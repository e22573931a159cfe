#include "report/table.h"

#include <string.h>

#include "common/buffer.h"
#include "report/escape.h"

void table_add(struct table *table, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    PUSH(table->cells, table->count) = xvasprintf(format, args);
    va_end(args);
}

struct table table_with(const char *alignments, const char *const *headings)
{
    struct table table = { .alignments = alignments };

    for (size_t i = 0; alignments[i]; i++)
        table_add(&table, "%s", headings[i]);
    return table;
}

static void escape_cells(struct table *table, void (*escape)(struct evbuffer *, struct str))
{
    for (size_t i = 0; i < table->count; i++) {
        struct evbuffer *escaped = buffer_new();

        escape(escaped, str_from(table->cells[i]));
        free(table->cells[i]);
        table->cells[i] = buffer_finish(escaped);
    }
}

/* 0 for a column that has only its heading. The caller frees the list. */
static size_t *column_widths(const struct table *table, size_t columns)
{
    size_t *widths = xcalloc(columns, sizeof(*widths));

    for (size_t i = table->count; i-- > 0;) {
        size_t len = strlen(table->cells[i]), *width = &widths[i % columns];

        if (len > *width && (i >= columns || *width > 0))
            *width = len;
    }
    return widths;
}

static void free_cells(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
}

void table_for_terminal(struct evbuffer *out, struct table *table)
{
    size_t columns = strlen(table->alignments), owed = 0;

    escape_cells(table, escape_line);
    size_t *widths = column_widths(table, columns);
    for (size_t i = 0; table->count > columns && i < table->count; i++) {
        size_t column = i % columns, len = strlen(table->cells[i]);

        /* Blanks are owed until text follows, so that no line ends in any. */
        if (widths[column] > 0) {
            bool right = table->alignments[column] == 'r';

            owed += 2 + (right ? widths[column] - len : 0);
            if (len > 0) {
                evbuffer_add_printf(out, "%*s%s", (int)owed, "", table->cells[i]);
                owed = 0;
            }
            owed += right ? 0 : widths[column] - len;
        }
        if (column == columns - 1) {
            buffer_add(out, i + 1 < table->count ? STR("\n") : STR("\n\n"));
            owed = 0;
        }
    }
    free(widths);
    free_cells(table);
}

void table_for_markdown(struct evbuffer *out, struct table *table)
{
    size_t columns = strlen(table->alignments);

    escape_cells(table, escape_markdown);
    size_t *widths = column_widths(table, columns);
    for (size_t i = 0; table->count > columns && i < table->count; i++) {
        if (widths[i % columns] > 0)
            evbuffer_add_printf(out, "| %s ", table->cells[i]);
        if (i == columns - 1) {
            buffer_add(out, STR("|\n"));
            for (size_t column = 0; column < columns; column++)
                if (widths[column] > 0)
                    buffer_add(out, table->alignments[column] == 'r' ? STR("|--:") : STR("|---"));
        }
        if (i % columns == columns - 1)
            buffer_add(out, i + 1 < table->count ? STR("|\n") : STR("|\n\n"));
    }
    free(widths);
    free_cells(table);
}
