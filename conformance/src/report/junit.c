/* JUnit XML. Only a case that passed is shown as a pass. */
#include "common/buffer.h"
#include "common/mem.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "result/result.h"

enum mark { PASS, FAILURE, ERROR, SKIPPED, MARK_COUNT };

static const char *const elements[] = { [FAILURE] = "failure", [ERROR] = "error", [SKIPPED] = "skipped" };
static const enum mark marks[VERDICT_COUNT] = {
    [VERDICT_PASSED] = PASS,   [VERDICT_FAILED] = FAILURE,         [VERDICT_WARNED] = SKIPPED,
    [VERDICT_KNOWN] = SKIPPED, [VERDICT_NOT_APPLICABLE] = SKIPPED, [VERDICT_NOT_MEASURED] = ERROR,
};

struct suite {
    struct evbuffer *body;
    char *label;
    size_t tests, counts[MARK_COUNT];
};

static void PRINTF(3, 4) add_attribute(struct evbuffer *out, const char *name, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *value = xvasprintf(format, args);
    va_end(args);
    evbuffer_add_printf(out, " %s=\"", name);
    escape_xml(out, str_from(value));
    buffer_add(out, STR("\""));
    free(value);
}

static void begin_test(struct suite *suite, const char *group, const char *name)
{
    buffer_add(suite->body, STR("    <testcase"));
    add_attribute(suite->body, "classname", "%s (%s)", suite->label, group);
    add_attribute(suite->body, "name", "%s", name);
}

static void end_test(struct suite *suite, enum mark mark, const char *kind, const char *message,
                     const char *details)
{
    suite->tests++;
    suite->counts[mark]++;
    if (mark == PASS) {
        buffer_add(suite->body, STR("/>\n"));
        return;
    }
    evbuffer_add_printf(suite->body, "><%s", elements[mark]);
    add_attribute(suite->body, "message", "%s: %s", kind, message);
    buffer_add(suite->body, STR(">"));
    escape_xml(suite->body, str_from(details));
    evbuffer_add_printf(suite->body, "</%s></testcase>\n", elements[mark]);
}

static void add_case(struct suite *suite, const json_t *result, const json_t *entry)
{
    enum verdict verdict = result_verdict(entry);
    char *reason = summary_reason(entry), *details = summary_details(result, entry);
    double ms = number_at(entry, "elapsed_ms");

    begin_test(suite, text_at(entry, "dialect"), text_at(entry, "id"));
    add_attribute(suite->body, "file", "%s", text_at(entry, "file"));
    add_attribute(suite->body, "time", "%.3f", ms > 0 ? ms / 1000 : 0);
    end_test(suite, marks[verdict], verdict_name(verdict), reason,
             verdict == VERDICT_NOT_APPLICABLE ? "" : details);
    free(reason);
    free(details);
}

static void add_notes(struct suite *suite, enum mark mark, const char *kind, const json_t *texts)
{
    const json_t *text;
    size_t i;

    json_array_foreach(texts, i, text) {
        begin_test(suite, "run", json_str(text).ptr);
        end_test(suite, mark, kind, json_str(text).ptr, "");
    }
}

static void add_suite(struct evbuffer *out, const json_t *result)
{
    struct suite suite = { .body = buffer_new(), .label = summary_label(result) };
    json_t *caveats = summary_caveats(result);
    const json_t *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry)
        add_case(&suite, result, entry);
    add_notes(&suite, FAILURE, "problem", json_object_get(result, "problems"));
    add_notes(&suite, SKIPPED, "partial", caveats);
    if (number_at(result, "exit_status") != 0 && suite.counts[FAILURE] + suite.counts[ERROR] == 0) {
        begin_test(&suite, "run", "the run is complete");
        end_test(&suite, ERROR, "not_measured", "no case ran, or the run was interrupted", "");
    }
    buffer_add(out, STR("  <testsuite"));
    add_attribute(out, "name", "%s", suite.label);
    evbuffer_add_printf(out,
                        " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
                        suite.tests, suite.counts[FAILURE], suite.counts[ERROR], suite.counts[SKIPPED],
                        number_at(result, "elapsed_ms") / 1000);
    evbuffer_add_buffer(out, suite.body);
    buffer_add(out, STR("  </testsuite>\n"));
    evbuffer_free(suite.body);
    json_decref(caveats);
    free(suite.label);
}

void format_junit(struct evbuffer *out, const struct report *report)
{
    const json_t *result;
    size_t i;

    buffer_add(out, STR("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cellcheck\">\n"));
    json_array_foreach(report->results, i, result)
        add_suite(out, result);
    buffer_add(out, STR("</testsuites>\n"));
}
