/* Markdown for a pull request: the two answers, the findings, and what was not measured. */
#include "common/buffer.h"
#include "common/utf8.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "report/table.h"
#include "report/timings.h"
#include "report/wording.h"
#include "result/findings.h"
#include "result/result.h"

/* A comment on GitHub holds 65,536 characters. */
enum { MAX_ROWS = 40, MAX_TEXT_BYTES = 240 };

static void add_line(struct evbuffer *out, const char *before, struct str text, const char *after)
{
    buffer_add(out, str_from(before));
    escape_markdown(out, text);
    buffer_add(out, str_from(after));
}

static void add_short(struct table *table, const char *text)
{
    struct str shown = utf8_prefix(str_from(text), MAX_TEXT_BYTES);

    table_add(table, "%.*s%s", (int)shown.len, text, text[shown.len] ? "..." : "");
}

static void add_rest(struct evbuffer *out, size_t count)
{
    if (count > MAX_ROWS)
        evbuffer_add_printf(out, "report.html has %zu more.\n\n", count - MAX_ROWS);
}

static void add_findings(struct evbuffer *out, const json_t *findings)
{
    struct table table =
        table_with("rllll", (const char *[]){ "", "Kind", "Finding", "Clause and reach", "Smallest case" });

    for (size_t i = 0; i < json_array_size(findings) && i < MAX_ROWS; i++) {
        const json_t *finding = json_array_get(findings, i);
        char *reach = finding_reach(finding);

        table_add(&table, "%zu", i + 1);
        add_short(&table, finding_kind(finding));
        add_short(&table, text_at(finding, "sentence"));
        add_short(&table, reach);
        add_short(&table, text_at(finding, "case"));
        free(reach);
    }
    table_for_markdown(out, &table);
    add_rest(out, json_array_size(findings));
}

/* An indented code block has no fence that its text could close. */
static void add_reruns(struct evbuffer *out, const json_t *findings)
{
    if (json_array_size(findings) == 0)
        return;
    buffer_add(out, STR("<details><summary>What was seen, and how to see it again</summary>\n\n"));
    for (size_t i = 0; i < json_array_size(findings) && i < MAX_ROWS; i++) {
        char *evidence = finding_evidence(json_array_get(findings, i));
        char *text = xasprintf("%zu. %s\n%s", i + 1, evidence, text_at(json_array_get(findings, i), "rerun"));

        escape_block(out, utf8_prefix(str_from(text), 3 * MAX_TEXT_BYTES), "    ");
        free(text);
        free(evidence);
    }
    buffer_add(out, STR("\n</details>\n\n"));
}

static void add_unmeasured(struct evbuffer *out, const json_t *result)
{
    struct table table = table_with("lll", (const char *[]){ "Not measured", "Dialect", "Why" });
    const json_t *entry;
    size_t count = 0, i;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        if (result_verdict(entry) != VERDICT_NOT_MEASURED || count++ >= MAX_ROWS)
            continue;
        char *reason = summary_reason(entry);

        add_short(&table, text_at(entry, "id"));
        add_short(&table, text_at(entry, "dialect"));
        add_short(&table, reason);
        free(reason);
    }
    table_for_markdown(out, &table);
    add_rest(out, count);
}

static void add_result(struct evbuffer *out, const json_t *result)
{
    char *label = summary_label(result), *counts = summary_counts(result),
         *headline = summary_headline(result);
    json_t *caveats = summary_caveats(result), *findings = findings_new(result), *item;
    size_t i;

    add_line(out, "## ", str_from(label), "\n\n");
    add_line(out, "**", str_from(headline), "** ");
    evbuffer_add_printf(out, "%s.\n\n", counts);
    json_array_foreach(json_object_get(result, "problems"), i, item)
        add_line(out, "**Problem:** ", json_str(item), "\n\n");
    json_array_foreach(caveats, i, item)
        add_line(out, "**Partial:** ", json_str(item), ".\n\n");
    add_findings(out, findings);
    add_reruns(out, findings);
    add_unmeasured(out, result);
    json_decref(caveats);
    json_decref(findings);
    free(headline);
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
