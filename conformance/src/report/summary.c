#include "report/summary.h"

#include <string.h>

#include "common/buffer.h"
#include "common/mem.h"
#include "report/document.h"
#include "result/result.h"

static void add_each(struct evbuffer *out, const char *format, const json_t *texts)
{
    const json_t *text;
    size_t i;

    json_array_foreach(texts, i, text)
        evbuffer_add_printf(out, format, json_str(text).ptr);
}

static void add_if_given(struct evbuffer *out, const char *format, const json_t *object, const char *key)
{
    if (*text_at(object, key))
        evbuffer_add_printf(out, format, text_at(object, key));
}

char *summary_label(const json_t *result)
{
    const json_t *target = json_object_get(result, "target");
    struct evbuffer *out = buffer_new();

    buffer_add(out, json_get_str(target, "name"));
    add_if_given(out, " %s", target, "image");
    add_if_given(out, " as %s", target, "emulate");
    add_each(out, " with %s", json_object_get(target, "faults"));
    add_if_given(out, " through %s", target, "sdk");
    add_if_given(out, true_at(target, "emulated") ? " on emulated %s" : " on %s", target, "arch");
    return buffer_finish(out);
}

char *summary_compatibility(const json_t *result)
{
    static const char *const openings[] = { [ANSWER_CLEAR] = "Compatible with",
                                            [ANSWER_KNOWN] = "Compatible with",
                                            [ANSWER_UNMEASURED] = "Compatibility with",
                                            [ANSWER_FOUND] = "Not compatible with" };
    enum answer answer = result_answers(result).breaches;
    json_t *contracts = json_object_get(json_object_get(result, "target"), "contracts"), *name;
    struct evbuffer *out = buffer_new();
    const char *dialect, *joint = " ";

    buffer_add(out, str_from(openings[answer]));
    json_object_foreach(contracts, dialect, name) {
        evbuffer_add_printf(out, "%s%s", joint, json_str(name).ptr);
        joint = " and ";
    }
    if (answer == ANSWER_UNMEASURED)
        buffer_add(out, STR(" not fully measured"));
    if (answer == ANSWER_KNOWN)
        buffer_add(out, STR(", but for known failures"));
    if (answer <= ANSWER_KNOWN && json_is_object(json_object_get(result, "partial")))
        buffer_add(out, STR(" in the cases that ran"));
    return buffer_finish(out);
}

/* Such as "leak (2), hang (1)": the findings with harm that are known, or else those that are not. */
static void add_harms(struct evbuffer *out, const json_t *result, bool known)
{
    size_t counts[HARM_COUNT] = { 0 }, i;
    const char *joint = ": ";
    const json_t *finding;

    json_array_foreach(json_object_get(result, "findings"), i, finding)
        counts[failure_harm(finding)] += true_at(finding, "known") == known;
    for (enum harm harm = HARM_LEAK; harm < HARM_COUNT; harm++) {
        if (counts[harm] == 0)
            continue;
        evbuffer_add_printf(out, "%s%s (%zu)", joint, harm_names[harm], counts[harm]);
        joint = ", ";
    }
}

char *summary_harm(const json_t *result)
{
    static const char *const openings[] = { [ANSWER_CLEAR] = "No harm found",
                                            [ANSWER_KNOWN] = "Only known harm found",
                                            [ANSWER_UNMEASURED] = "Harm not fully measured",
                                            [ANSWER_FOUND] = "Harm found" };
    enum answer answer = result_answers(result).harm;
    struct evbuffer *out = buffer_new();

    buffer_add(out, str_from(result_knows_harm(result) ? openings[answer]
                                                       : "Harm not judged, as this result is of format 1"));
    if (answer == ANSWER_KNOWN || answer == ANSWER_FOUND)
        add_harms(out, result, answer == ANSWER_KNOWN);
    if (result_rules(result).compatibility_only)
        buffer_add(out, STR("; only compatibility counts in this run"));
    return buffer_finish(out);
}

char *summary_headline(const json_t *result)
{
    char *compatibility = summary_compatibility(result), *harm = summary_harm(result);
    bool warned = result_rules(result).strict && number_at(json_object_get(result, "summary"), "failed") > 0;
    char *headline = xasprintf(
        "%s. %s.%s%s", compatibility, harm, warned ? " Every failure counts in this strict run." : "",
        json_array_size(json_object_get(result, "problems")) > 0 ? " The run has other problems." : "");

    free(compatibility);
    free(harm);
    return headline;
}

char *summary_counts(const json_t *result)
{
    struct evbuffer *out = buffer_new();

    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        double count = number_at(json_object_get(result, "summary"), verdict_name(verdict));

        if (count > 0 || verdict == VERDICT_PASSED)
            evbuffer_add_printf(out, "%s%.0f %s", verdict == VERDICT_PASSED ? "" : ", ", count,
                                verdict_name(verdict));
    }
    char *text = buffer_finish(out);
    for (char *bar = text; (bar = strchr(bar, '_'));)
        *bar = ' ';
    return text;
}

json_t *summary_caveats(const json_t *result)
{
    const json_t *partial = json_object_get(result, "partial"), *shard = json_object_get(partial, "shard");
    json_t *caveats = must(json_array());
    struct evbuffer *flags = buffer_new();

    add_each(flags, " --filter %s", json_object_get(partial, "filter"));
    add_each(flags, " --skip %s", json_object_get(partial, "skip"));
    char *chosen = buffer_finish(flags);
    if (*chosen)
        json_array_append_new(caveats, json_sprintf("cases were chosen with%s", chosen));
    free(chosen);
    if (json_array_size(json_object_get(partial, "unmatched")) > 0)
        json_array_append_new(caveats, json_string("a filter fits no case"));
    if (shard)
        json_array_append_new(caveats, json_sprintf("this is only shard %.0f of %.0f",
                                                    number_at(shard, "index"), number_at(shard, "count")));
    if (number_at(partial, "left_out") > 0)
        json_array_append_new(caveats,
                              json_sprintf("%.0f cases that need a sandbox of their own were left out",
                                           number_at(partial, "left_out")));
    if (json_object_get(partial, "interrupted"))
        json_array_append_new(caveats, json_string("the run was interrupted"));
    if (json_array_size(caveats) == 0 && !json_is_null(partial))
        json_array_append_new(caveats, json_string("the result is marked as partial"));
    if (true_at(json_object_get(result, "target"), "probed"))
        json_array_append_new(
            caveats,
            json_string("features were probed, not declared, so one that broke would only look absent"));
    return caveats;
}

const json_t *summary_gravest(const json_t *entry)
{
    const json_t *failure, *gravest = NULL;
    int most = -1;
    size_t i;

    json_array_foreach(json_object_get(entry, "failures"), i, failure) {
        int weight = 4 * !true_at(failure, "known") + 2 * (failure_harm(failure) != HARM_NONE) +
                     failure_is_must(failure);

        gravest = weight > most ? failure : gravest;
        most = weight > most ? weight : most;
    }
    return gravest;
}

char *summary_reason(const json_t *entry)
{
    const json_t *failure = summary_gravest(entry);
    const char *flaky = true_at(entry, "flaky") ? "flaky: " : "", *harm = text_at(failure, "harm");

    if (!failure || result_verdict(entry) == VERDICT_KNOWN)
        return xasprintf("%s%s", flaky, text_at(entry, "reason"));
    return xasprintf("%s%s%s%s: %s", flaky, text_at(failure, "clause"), *harm ? "/" : "", harm,
                     text_at(failure, "message"));
}

char *summary_details(const json_t *result, const json_t *entry)
{
    struct evbuffer *out = buffer_new();
    const json_t *item;
    size_t i;

    add_if_given(out, "%s\n", entry, "title");
    add_if_given(out, "%s\n", entry, "reason");
    json_array_foreach(json_object_get(entry, "failures"), i, item) {
        const json_t *clause = json_object_get(json_object_get(result, "clauses"), text_at(item, "clause"));

        evbuffer_add_printf(out, "\n%s:%.0f: %s\n%s (%s): %s\n", text_at(item, "file"),
                            number_at(item, "line"), text_at(item, "message"), text_at(item, "clause"),
                            text_at(item, "level"), text_at(clause, "text"));
        add_if_given(out, "  harm: %s\n", item, "harm");
        add_if_given(out, "  expected: %s\n", item, "expected");
        add_if_given(out, "  observed: %s\n", item, "observed");
        add_if_given(out, "  %s\n", item, "means");
    }
    json_array_foreach(json_object_get(entry, "steps"), i, item)
        add_if_given(out, "\n%s", item, "exchange");
    add_if_given(out, "\nRerun: %s\n", entry, "rerun");
    return buffer_finish(out);
}
