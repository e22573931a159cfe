#include "terminal/display.h"

#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "probe/probe.h"
#include "report/summary.h"
#include "terminal/terminal.h"

enum { LISTED_FAILURES = 30 };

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

void display_case(void *arg, const struct job *job, const json_t *entry)
{
    struct display *display = arg;
    enum verdict verdict = result_verdict(entry);
    const char *reason = json_string_value(json_object_get(entry, "reason"));
    const json_t *failure = json_array_get(json_object_get(entry, "failures"), 0);

    display->counts[verdict]++;
    display->done += !job->inapplicable;
    if (!display->verbose && verdict != VERDICT_FAILED && verdict != VERDICT_WARNED)
        return;
    say(looks[verdict].tint, "%s", looks[verdict].mark);
    say(failure ? TINT_BOLD : TINT_PLAIN, " %s", job->test->id);
    say(TINT_DIM, "  %s, %.1f s%s%s", dialect_name(job->target->dialect),
        json_number_value(json_object_get(entry, "elapsed_ms")) / 1000, reason ? ", " : "",
        reason ? reason : "");
    say(TINT_PLAIN, "\n");
    if (verdict == VERDICT_FAILED || (verdict == VERDICT_WARNED && display->verbose))
        display_failure(display->result, entry);
    else if (verdict == VERDICT_WARNED)
        say(TINT_PLAIN, "    %s: %s\n", json_get_str(failure, "clause").ptr,
            json_get_str(failure, "message").ptr);
}

void display_tick(void *arg, const struct job *slowest)
{
    const struct display *display = arg;

    progress_show(display->done, display->total, "%zu failed  %d s  %s", display->counts[VERDICT_FAILED],
                  (int)((clock_monotonic_ms() - display->began_ms) / 1000), slowest ? slowest->test->id : "");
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

/* It has a column for each verdict that occurs. */
static void show_table(const struct display *display)
{
    int width = 0;
    json_t *areas = count_areas(json_object_get(display->result, "cases"), &width), *counts;
    const char *area;

    say(TINT_PLAIN, "%s%*s", display->verbose || display->counts[VERDICT_WARNED] ? "\n" : "", width, "");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (display->counts[verdict] > 0)
            say(TINT_DIM, "  %s", looks[verdict].heading);
    json_object_foreach(areas, area, counts) {
        say(TINT_PLAIN, "\n%-*s", width, area);
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            int count = (int)json_integer_value(json_object_get(counts, verdict_name(verdict)));
            int column = (int)strlen(looks[verdict].heading) + 2;

            if (count > 0)
                say(looks[verdict].tint, "%*d", column, count);
            else if (display->counts[verdict] > 0)
                say(TINT_DIM, "%*s", column, "-");
        }
    }
    say(TINT_PLAIN, "\n\n");
    json_decref(areas);
}

/* The failed cases again, since their stories have scrolled away; and why others were not measured. */
static void show_troubles(const struct display *display)
{
    const json_t *cases = json_object_get(display->result, "cases");
    json_t *reasons = json_object(), *count;
    const char *reason;
    size_t listed = 0;

    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i),
                     *failure = json_array_get(json_object_get(entry, "failures"), 0);

        if (result_verdict(entry) == VERDICT_NOT_MEASURED)
            count_in(reasons, json_get_str(entry, "reason"));
        if (result_verdict(entry) != VERDICT_FAILED || listed++ >= LISTED_FAILURES)
            continue;
        say(TINT_RED, "%s", json_object_get(entry, "flaky") ? "FLAKY" : "FAIL");
        say(TINT_PLAIN, " %s", json_get_str(entry, "id").ptr);
        say(TINT_DIM, "  %s, %s\n", json_get_str(entry, "dialect").ptr,
            json_get_str(failure, json_object_get(failure, "means") ? "means" : "clause").ptr);
    }
    if (listed > LISTED_FAILURES)
        say(TINT_PLAIN, "and %zu more\n", listed - LISTED_FAILURES);
    json_object_foreach(reasons, reason, count)
        say(TINT_YELLOW, "%d not measured: %s\n", (int)json_integer_value(count), reason);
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
    json_t *caveats = summary_caveats(result);
    char *counts = summary_counts(result);

    if (json_array_size(json_object_get(result, "cases")) > 0)
        show_table(display);
    show_troubles(display);
    show_each(TINT_RED, "", json_object_get(result, "problems"));
    show_each(TINT_YELLOW, "No case fits --filter ",
              json_object_get(json_object_get(result, "partial"), "unmatched"));
    show_each(TINT_DIM, "Note: ", caveats);
    say(status == 0                    ? TINT_GREEN
        : status == EXIT_NONCONFORMING ? TINT_RED
                                       : TINT_YELLOW,
        "%s", summary_headline(result));
    say(TINT_PLAIN, ": %s, in %.1f s\n", counts,
        json_number_value(json_object_get(result, "elapsed_ms")) / 1000);
    free(counts);
    json_decref(caveats);
}
