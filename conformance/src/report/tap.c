/* TAP version 13. Each target's cases are followed by a test for its verdict as a whole. */
#include "common/buffer.h"
#include "common/mem.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "result/result.h"

static const struct {
    const char *status, *directive;
} marks[VERDICT_COUNT] = {
    [VERDICT_PASSED] = { "ok", NULL },
    [VERDICT_FAILED] = { "not ok", NULL },
    [VERDICT_WARNED] = { "not ok", "TODO warned:" },
    [VERDICT_KNOWN] = { "not ok", "TODO known:" },
    [VERDICT_NOT_APPLICABLE] = { "ok", "SKIP" },
    [VERDICT_NOT_MEASURED] = { "not ok", NULL },
};

static void add_case(struct evbuffer *out, size_t number, const json_t *result, const json_t *entry)
{
    enum verdict verdict = result_verdict(entry);
    char *name = xasprintf("%s (%s)", text_at(entry, "id"), text_at(entry, "dialect"));
    char *reason = summary_reason(entry), *details = summary_details(result, entry);

    evbuffer_add_printf(out, "%s %zu - ", marks[verdict].status, number);
    escape_tap(out, str_from(name));
    if (marks[verdict].directive) {
        evbuffer_add_printf(out, " # %s ", marks[verdict].directive);
        escape_tap(out, str_from(reason));
    }
    buffer_add(out, STR("\n"));
    if (verdict != VERDICT_PASSED && verdict != VERDICT_NOT_APPLICABLE)
        escape_block(out, str_from(details), "#   ");
    free(name);
    free(reason);
    free(details);
}

static void add_verdict(struct evbuffer *out, size_t number, const json_t *result)
{
    char *label = summary_label(result), *headline = summary_headline(result);
    json_t *notes = summary_caveats(result), *note;
    size_t i;

    evbuffer_add_printf(out, "%s %zu - ", number_at(result, "exit_status") == 0 ? "ok" : "not ok", number);
    escape_tap(out, str_from(label));
    buffer_add(out, STR(": "));
    escape_tap(out, str_from(headline));
    buffer_add(out, STR("\n"));
    json_array_extend(notes, json_object_get(result, "problems"));
    json_array_foreach(notes, i, note)
        escape_block(out, json_str(note), "#   ");
    json_decref(notes);
    free(label);
    free(headline);
}

void format_tap(struct evbuffer *out, const struct report *report)
{
    const json_t *result, *entry;
    size_t count = 0, i, j;

    buffer_add(out, STR("TAP version 13\n"));
    json_array_foreach(report->results, i, result) {
        json_array_foreach(json_object_get(result, "cases"), j, entry)
            add_case(out, ++count, result, entry);
        add_verdict(out, ++count, result);
    }
    evbuffer_add_printf(out, "1..%zu\n", count);
}
