#include "terminal/display.h"

#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "probe/probe.h"
#include "report/summary.h"
#include "terminal/terminal.h"

/* A run with no more failed cases than this, such as a rerun, tells their stories unasked. */
enum { FEW_FAILURES = 3 };

static const struct look {
    const char *mark, *heading;
    enum tint tint;
} looks[VERDICT_COUNT] = {
    [VERDICT_PASSED] = { "ok", "passed", TINT_GREEN },
    [VERDICT_FAILED] = { "FAIL", "failed", TINT_RED },
    [VERDICT_WARNED] = { "WARN", "warned", TINT_YELLOW },
    [VERDICT_KNOWN] = { "known", "known", TINT_BLUE },
    [VERDICT_NOT_APPLICABLE] = { "n/a", "n/a", TINT_DIM },
    [VERDICT_NOT_MEASURED] = { "unmeasured", "unmeasured", TINT_YELLOW },
};

void display_begin(struct display *display, const struct run *run)
{
    char *label = summary_label(display->result);

    display->began_ms = clock_monotonic_ms();
    for (size_t i = 0; i < run->plan->job_count; i++)
        display->total += !run->plan->jobs[i].inapplicable;
    say(TINT_BOLD, "%s", label);
    say(TINT_PLAIN, ": %zu case%s", display->total, display->total == 1 ? "" : "s");
    for (size_t i = 0; i < run->target_count; i++)
        say(TINT_PLAIN, "%s%s over %s", i ? " and " : ", by ", run->targets[i]->contract,
            dialect_name(run->targets[i]->dialect));
    say(TINT_PLAIN, "\n\n");
    if (run->targets[0]->probe && run->targets[0]->probe->language_ignored)
        say(TINT_YELLOW, "This agent ignores `language`: a cell for another language ran as Python.\n\n");
    free(label);
}

static void show_line(const json_t *entry)
{
    enum verdict verdict = result_verdict(entry);
    const char *reason = json_string_value(json_object_get(entry, "reason"));

    say(looks[verdict].tint, "%s", looks[verdict].mark);
    say(json_object_get(entry, "failures") ? TINT_BOLD : TINT_PLAIN, " %s", json_get_str(entry, "id").ptr);
    say(TINT_DIM, "  %s, %.1f s%s%s", json_get_str(entry, "dialect").ptr,
        json_number_value(json_object_get(entry, "elapsed_ms")) / 1000, reason ? ", " : "",
        reason ? reason : "");
    say(TINT_PLAIN, "\n");
}

void display_case(void *arg, const struct job *job, const json_t *entry)
{
    struct display *display = arg;

    display->failed += result_verdict(entry) == VERDICT_FAILED;
    display->done += !job->inapplicable;
    if (display->verbose && !json_object_get(entry, "failures"))
        show_line(entry);
}

void display_tick(void *arg, const struct job *slowest)
{
    const struct display *display = arg;

    progress_show(display->done, display->total, "%zu failed  %d s  %s%s", display->failed,
                  (int)((clock_monotonic_ms() - display->began_ms) / 1000),
                  display->done == display->total ? "trying again: " : "", slowest ? slowest->test->id : "");
}

static void count_in(json_t *counts, struct str key)
{
    json_int_t count = json_integer_value(json_object_getn(counts, key.ptr, key.len));

    json_object_setn_new(counts, key.ptr, key.len, json_integer(count + 1));
}

/* From an area, the start of an id, to its count of each verdict. */
static json_t *count_areas(const json_t *cases, int *width)
{
    json_t *areas = json_object();

    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        const char *id = json_get_str(entry, "id").ptr;
        size_t len = strcspn(id, "/[");

        if (!json_object_getn(areas, id, len))
            json_object_setn_new(areas, id, len, json_object());
        count_in(json_object_getn(areas, id, len), json_get_str(entry, "verdict"));
        *width = (int)len > *width ? (int)len : *width;
    }
    return areas;
}

static json_int_t count_of(const struct display *display, enum verdict verdict)
{
    return json_integer_value(
        json_object_get(json_object_get(display->result, "summary"), verdict_name(verdict)));
}

/* It has a column for each verdict that occurs. */
static void show_table(const struct display *display)
{
    int width = 0;
    json_t *areas = count_areas(json_object_get(display->result, "cases"), &width), *counts;
    const char *area;

    say(TINT_PLAIN, "%s%*s", display->verbose ? "\n" : "", width, "");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (count_of(display, verdict) > 0)
            say(TINT_DIM, "  %s", looks[verdict].heading);
    json_object_foreach(areas, area, counts) {
        say(TINT_PLAIN, "\n%-*s", width, area);
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            int count = (int)json_integer_value(json_object_get(counts, verdict_name(verdict)));
            int column = (int)strlen(looks[verdict].heading) + 2;

            if (count > 0)
                say(looks[verdict].tint, "%*d", column, count);
            else if (count_of(display, verdict) > 0)
                say(TINT_DIM, "%*s", column, "-");
        }
    }
    say(TINT_PLAIN, "\n\n");
    json_decref(areas);
}

static void show_stories(const struct display *display)
{
    const json_t *entry;
    size_t i;
    json_int_t failed = count_of(display, VERDICT_FAILED);
    bool few =
        failed + count_of(display, VERDICT_WARNED) + count_of(display, VERDICT_NOT_MEASURED) <= FEW_FAILURES;

    json_array_foreach(json_object_get(display->result, "cases"), i, entry) {
        bool wanted = display->verbose || (few && result_verdict(entry) != VERDICT_KNOWN);

        if (!wanted || !json_object_get(entry, "failures"))
            continue;
        show_line(entry);
        display_failure(display->result, entry);
    }
}

static void show_unmeasured(const json_t *result)
{
    json_t *reasons = json_object(), *item;
    const char *reason;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, item)
        if (result_verdict(item) == VERDICT_NOT_MEASURED)
            count_in(reasons, json_object_get(item, "reason")
                                  ? json_get_str(item, "reason")
                                  : STR("a failure kept the case from its later checks"));
    json_object_foreach(reasons, reason, item)
        say(TINT_YELLOW, "%d not measured: %s\n", (int)json_integer_value(item), reason);
    json_decref(reasons);
}

static void show_each(enum tint tint, const char *before, const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        say(tint, "%s%s\n", before, json_string_value(json_array_get(texts, i)));
}

void display_end(const struct display *display)
{
    const json_t *result = display->result;
    json_int_t status = json_integer_value(json_object_get(result, "exit_status"));
    json_int_t sandboxes = json_integer_value(json_object_get(result, "sandboxes"));
    json_t *caveats = summary_caveats(result);
    char *counts = summary_counts(result), *headline = summary_headline(result);

    display_findings(result, display->verbose);
    show_stories(display);
    if (json_array_size(json_object_get(result, "cases")) > 0 &&
        (display->verbose || json_array_size(json_object_get(result, "findings")) == 0))
        show_table(display);
    show_unmeasured(result);
    show_each(TINT_RED, "", json_object_get(result, "problems"));
    show_each(TINT_YELLOW, "No case fits --filter ",
              json_object_get(json_object_get(result, "partial"), "unmatched"));
    show_each(TINT_DIM, "Note: ", caveats);
    say(status == 0 ? TINT_GREEN : status == EXIT_NONCONFORMING ? TINT_RED : TINT_YELLOW, "%s\n", headline);
    say(TINT_PLAIN, "%s, in %.1f s", counts, json_number_value(json_object_get(result, "elapsed_ms")) / 1000);
    if (sandboxes > 0)
        say(TINT_PLAIN, " and %d sandbox%s", (int)sandboxes, sandboxes == 1 ? "" : "es");
    say(TINT_PLAIN, "\n");
    free(headline);
    free(counts);
    json_decref(caveats);
}
