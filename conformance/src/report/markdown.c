/* Markdown for a pull request: the verdict, and what did not pass, gravest first. */
#include "common/buffer.h"
#include "common/utf8.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "report/table.h"
#include "report/timings.h"
#include "result/result.h"

/* A comment on GitHub holds 65,536 characters. */
enum { MAX_ROWS = 40, MAX_REASON_BYTES = 240, MAX_DETAILED = 5, MAX_DETAIL_BYTES = 2000 };

static void add_line(struct evbuffer *out, const char *before, struct str text, const char *after)
{
    buffer_add(out, str_from(before));
    escape_markdown(out, text);
    buffer_add(out, str_from(after));
}

static json_t *unpassed_cases(const json_t *result)
{
    static const enum verdict order[] = { VERDICT_FAILED, VERDICT_NOT_MEASURED, VERDICT_WARNED,
                                          VERDICT_KNOWN };
    json_t *cases = json_array(), *entry;
    size_t i;

    for (size_t rank = 0; rank < COUNT(order); rank++)
        json_array_foreach(json_object_get(result, "cases"), i, entry)
            if (result_verdict(entry) == order[rank])
                json_array_append(cases, entry);
    return cases;
}

static void add_table(struct evbuffer *out, const json_t *cases)
{
    struct table table = table_with("llll", (const char *[]){ "Verdict", "Case", "Dialect", "Why" });

    for (size_t i = 0; i < json_array_size(cases) && i < MAX_ROWS; i++) {
        const json_t *entry = json_array_get(cases, i);
        char *reason = summary_reason(entry);
        struct str shown = utf8_prefix(str_from(reason), MAX_REASON_BYTES);

        table_add(&table, "%s", verdict_name(result_verdict(entry)));
        table_add(&table, "%s", text_at(entry, "id"));
        table_add(&table, "%s", text_at(entry, "dialect"));
        table_add(&table, "%.*s%s", (int)shown.len, reason, reason[shown.len] ? "..." : "");
        free(reason);
    }
    table_for_markdown(out, &table);
    if (json_array_size(cases) > MAX_ROWS)
        evbuffer_add_printf(out, "report.html has %zu more.\n\n", json_array_size(cases) - MAX_ROWS);
}

/* An indented code block has no fence that its text could close. */
static void add_details(struct evbuffer *out, const json_t *result, const json_t *entry)
{
    char *details = summary_details(result, entry);
    struct str shown = utf8_prefix(str_from(details), MAX_DETAIL_BYTES);

    buffer_add(out, STR("<details><summary>"));
    escape_xml(out, json_get_str(entry, "id"));
    buffer_add(out, STR("</summary>\n\n"));
    escape_block(out, shown, "    ");
    evbuffer_add_printf(out, "%s\n</details>\n\n", details[shown.len] ? "    ...\n" : "");
    free(details);
}

static void add_result(struct evbuffer *out, const json_t *result)
{
    char *label = summary_label(result), *counts = summary_counts(result);
    json_t *caveats = summary_caveats(result), *cases = unpassed_cases(result), *item;
    const char *dialect;
    size_t i;

    evbuffer_add_printf(out, "## %s", summary_headline(result));
    add_line(out, ": ", str_from(label), "\n\n");
    evbuffer_add_printf(out, "%s.", counts);
    json_object_foreach(json_object_get(json_object_get(result, "target"), "contracts"), dialect, item) {
        add_line(out, " Contract ", json_str(item), "");
        add_line(out, " over ", str_from(dialect), ".");
    }
    buffer_add(out, STR("\n\n"));
    json_array_foreach(json_object_get(result, "problems"), i, item)
        add_line(out, "**Problem:** ", json_str(item), "\n\n");
    json_array_foreach(caveats, i, item)
        add_line(out, "**Partial:** ", json_str(item), ".\n\n");
    add_table(out, cases);
    json_array_foreach(cases, i, item)
        if (i < MAX_DETAILED && result_verdict(item) == VERDICT_FAILED)
            add_details(out, result, item);
    json_decref(caveats);
    json_decref(cases);
    free(label);
    free(counts);
}

void format_markdown(struct evbuffer *out, const struct report *report)
{
    const json_t *document;
    size_t i;

    json_array_foreach(report->results, i, document)
        add_result(out, document);
    json_array_foreach(report->benches, i, document) {
        buffer_add(out, i > 0 ? STR("\n## Latency\n\n") : STR("## Latency\n\n"));
        timings_for_markdown(out, document);
    }
}
