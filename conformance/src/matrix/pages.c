/* The table as Markdown and as HTML: one walk over matrix.json, and a markup for each. */
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "matrix/table.h"
#include "report/escape.h"
#include "report/html.h"

#define TITLE "SDK and agent compatibility"
#define INTRODUCTION \
    "Measured by cellcheck matrix: each row is a real SDK, and each agent is cellcheck's reference agent " \
    "unless it is named by an address or a file. \"Refused clearly\" means that the SDK raised for the " \
    "request; \"silently wrong\", that it returned although the call had not done what it says; \"broke\", " \
    "that it raised for a crash or a lost connection."

/* A pair is written before and after its content. */
struct markup {
    void (*escape)(struct evbuffer *out, struct str text);
    const char *heading[2], *table[2], *row[2], *header[2], *cell[2], *list[2], *item[2];
    const char *rule; /* for each column, between the header and the rows */
    void (*state)(struct evbuffer *out, enum state state, size_t call);
    void (*call)(struct evbuffer *out, const json_t *call, size_t index);
};

static void put(struct evbuffer *out, const char *text)
{
    buffer_add(out, str_from(text));
}

static void wrap(struct evbuffer *out, const struct markup *markup, const char *const pair[2],
                 struct str text)
{
    put(out, pair[0]);
    markup->escape(out, text);
    put(out, pair[1]);
}

static void put_sdk(struct evbuffer *out, const struct markup *markup, const json_t *row)
{
    markup->escape(out, json_get_str(row, "driver"));
    put(out, " ");
    markup->escape(out, json_get_str(row, "version"));
}

static const json_t *cell_at(const json_t *row, const json_t *call)
{
    return json_object_get(json_object_get(row, "cells"), json_string_value(json_object_get(call, "id")));
}

static void put_table(struct evbuffer *out, const struct markup *markup, const json_t *rows,
                      const json_t *calls)
{
    const json_t *row, *call;
    size_t r, c;

    put(out, markup->table[0]);
    put(out, markup->row[0]);
    wrap(out, markup, markup->header, STR("SDK"));
    json_array_foreach(calls, c, call)
        wrap(out, markup, markup->header, json_get_str(call, "title"));
    put(out, markup->row[1]);
    for (c = 0; markup->rule && c <= json_array_size(calls); c++)
        evbuffer_add_printf(out, "%s%s", markup->rule, c == json_array_size(calls) ? markup->row[1] : "");
    json_array_foreach(rows, r, row) {
        put(out, markup->row[0]);
        put(out, markup->cell[0]);
        put_sdk(out, markup, row);
        put(out, markup->cell[1]);
        json_array_foreach(calls, c, call) {
            put(out, markup->cell[0]);
            markup->state(out, cell_state(cell_at(row, call)), c + 1);
            put(out, markup->cell[1]);
        }
        put(out, markup->row[1]);
    }
    put(out, markup->table[1]);
}

static bool has_detail(const json_t *row, const json_t *call, const json_t *detail)
{
    return json_equal(json_object_get(cell_at(row, call), "detail"), detail);
}

/* One line for all the rows from `first` on that share its detail, unless an earlier row had it. */
static void put_detail(struct evbuffer *out, const struct markup *markup, const json_t *rows, size_t first,
                       const json_t *call)
{
    const json_t *detail = json_object_get(cell_at(json_array_get(rows, first), call), "detail");

    if (!detail)
        return;
    for (size_t r = 0; r < first; r++)
        if (has_detail(json_array_get(rows, r), call, detail))
            return;
    put(out, markup->item[0]);
    markup->escape(out, json_get_str(call, "title"));
    for (size_t r = first; r < json_array_size(rows); r++) {
        if (!has_detail(json_array_get(rows, r), call, detail))
            continue;
        put(out, r == first ? " through " : ", ");
        put_sdk(out, markup, json_array_get(rows, r));
    }
    put(out, ": ");
    markup->escape(out, json_str(detail));
    put(out, markup->item[1]);
}

static void put_page(struct evbuffer *out, const struct markup *markup, const json_t *matrix)
{
    const json_t *calls = json_object_get(matrix, "calls"), *agent, *call;
    size_t a, c;

    json_array_foreach(json_object_get(matrix, "agents"), a, agent) {
        const json_t *rows = json_object_get(agent, "rows");

        wrap(out, markup, markup->heading, json_get_str(agent, "title"));
        put_table(out, markup, rows, calls);
        put(out, markup->list[0]);
        json_array_foreach(calls, c, call)
            for (size_t r = 0; r < json_array_size(rows); r++)
                put_detail(out, markup, rows, r, call);
        put(out, markup->list[1]);
    }
    wrap(out, markup, markup->heading, STR("The cases"));
    json_array_foreach(calls, c, call)
        markup->call(out, call, c + 1);
}

static void markdown_state(struct evbuffer *out, enum state state, size_t call)
{
    const char *stress = strcmp(state_names[state].verdict, "failed") == 0 ? "**" : "";

    evbuffer_add_printf(out, "[%s%s%s](#case-%zu)", stress, state_names[state].words, stress, call);
}

static void markdown_call(struct evbuffer *out, const json_t *call, size_t index)
{
    evbuffer_add_printf(out, "### Case %zu\n\n", index);
    escape_block(out, json_get_str(call, "source"), "    ");
    put(out, "\n");
}

void table_markdown(struct evbuffer *out, const json_t *matrix)
{
    static const struct markup markdown = {
        .escape = escape_markdown,
        .heading = { "## ", "\n\n" },
        .table = { "", "\n" },
        .row = { "", "|\n" },
        .header = { "| ", " " },
        .cell = { "| ", " " },
        .list = { "<details><summary>What came back</summary>\n\n", "\n</details>\n\n" },
        .item = { "- ", "\n" },
        .rule = "|---",
        .state = markdown_state,
        .call = markdown_call,
    };

    put(out, "# " TITLE "\n\n" INTRODUCTION "\n\n");
    put_page(out, &markdown, matrix);
}

static void html_state(struct evbuffer *out, enum state state, size_t call)
{
    evbuffer_add_printf(out, "<a class=\"chip %s\" href=\"#case-%zu\">%s</a>", state_names[state].verdict,
                        call, state_names[state].words);
}

static void html_call(struct evbuffer *out, const json_t *call, size_t index)
{
    evbuffer_add_printf(out, "<pre class=\"card\" id=\"case-%zu\">", index);
    escape_xml(out, json_get_str(call, "source"));
    put(out, "</pre>\n");
}

void table_html(struct evbuffer *out, const json_t *matrix)
{
    static const struct markup html = {
        .escape = escape_xml,
        .heading = { "<h2>", "</h2>\n" },
        .table = { "<div class=\"card\"><table>\n", "</table></div>\n" },
        .row = { "<tr>", "</tr>\n" },
        .header = { "<th>", "</th>" },
        .cell = { "<td>", "</td>" },
        .list = { "<details><summary>What came back</summary><ul>\n", "</ul></details>\n" },
        .item = { "<li>", "</li>\n" },
        .state = html_state,
        .call = html_call,
    };

    html_begin(out, TITLE);
    put(out, "<main><h1>" TITLE "</h1>\n<p>" INTRODUCTION "</p>\n");
    put_page(out, &html, matrix);
    put(out, "</main></body></html>\n");
}
