/* Each row is a case of one step, what came back from it, and the ruling that this must get. */
#include "common/tests/check.h"

#include <string.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/json.h"
#include "judge/checks.h"
#include "judge/judge.h"
#include "match/view.h"
#include "result/result.h"

static const char clauses[] = "area: T\nclauses:\n"
                              "- {id: T-MUST, text: M., source: s, levels: {all: must}}\n"
                              "- {id: T-SHOULD, text: S., source: s, levels: {all: should}}\n"
                              "- {id: T-CUBE, text: C., source: s, levels: {cube: must}}\n"
                              "- {id: T-PROBE, text: P., source: s, levels: {all: must}, indirect: true}\n";

struct row {
    const char *clauses, *step;
    enum outcome outcome;
    const char *out;
    const char *failures; /* FINDING:FIELD, with a space after each */
    enum verdict verdict;
    bool stops, after_loss, no_end;
};

#define RUN(expect) "{run: x, expect: " expect "}"
#define LEAK_PAIR RUN("[{stdout: \"unset\\n\"}, {stdout: {not_contains: once}, harm: leak}]")
#define REFUSAL_PAIR RUN("[{outcome: unauthenticated}, {outcome: {not: ok}, harm: wrong}]")

static const struct row rows[] = {
    /* Level and harm are apart. */
    { "T-MUST", RUN("{stdout: a}"), OUTCOME_OK, "a", "", .verdict = VERDICT_PASSED },
    { "T-MUST", RUN("{stdout: a}"), OUTCOME_OK, "b", "T-MUST:stdout ", .verdict = VERDICT_FAILED },
    { "T-SHOULD", RUN("{stdout: a}"), OUTCOME_OK, "b", "T-SHOULD:stdout ", .verdict = VERDICT_WARNED },
    { "T-SHOULD", LEAK_PAIR, OUTCOME_OK, "once\n", "T-SHOULD:stdout T-SHOULD/leak:stdout ",
      .verdict = VERDICT_FAILED },
    { "T-SHOULD", LEAK_PAIR, OUTCOME_OK, "other\n", "T-SHOULD:stdout ", .verdict = VERDICT_WARNED },
    { "T-SHOULD", REFUSAL_PAIR, OUTCOME_INTERNAL, "", "T-SHOULD:outcome ", .verdict = VERDICT_WARNED },
    { "T-SHOULD", REFUSAL_PAIR, OUTCOME_OK, "", "T-SHOULD:outcome T-SHOULD/wrong:outcome ",
      .verdict = VERDICT_FAILED },
    { "T-SHOULD", RUN("{stdout: a, stderr: b}"), OUTCOME_OK, "c", "T-SHOULD:stdout T-SHOULD:stderr ",
      .verdict = VERDICT_WARNED },

    /* A harm that could not be looked for is neither found nor ruled out. */
    { "T-SHOULD", LEAK_PAIR, OUTCOME_ERROR, "", "T-SHOULD:outcome ", .verdict = VERDICT_NOT_MEASURED },
    { "T-SHOULD", RUN("{outcome: error, stdout: a, harm: lost}"), OUTCOME_OK, "a", "T-SHOULD:outcome ",
      .verdict = VERDICT_NOT_MEASURED },
    { "T-SHOULD", RUN("{error: {name: A}, harm: wrong}"), OUTCOME_INTERNAL, "", "T-SHOULD:outcome ",
      .verdict = VERDICT_NOT_MEASURED },

    /* Silence is a hang, unless the case says otherwise. */
    { "T-SHOULD", RUN("{stdout: a}"), OUTCOME_NO_ANSWER, "", "T-SHOULD/hang:outcome ",
      .verdict = VERDICT_FAILED, .stops = true },
    { "T-SHOULD", RUN("{outcome: {not: ok}}"), OUTCOME_NO_ANSWER, "", "T-SHOULD/hang:outcome ",
      .verdict = VERDICT_FAILED, .stops = true },
    { "T-SHOULD", RUN("{stdout: a, harm: none}"), OUTCOME_NO_ANSWER, "", "T-SHOULD:outcome ",
      .verdict = VERDICT_WARNED, .stops = true },
    { "T-SHOULD", RUN("{outcome: no_answer}"), OUTCOME_NO_ANSWER, "", "", .verdict = VERDICT_PASSED },

    /* A case with no check never passes. */
    { "T-MUST, T-CUBE", RUN("{clause: T-CUBE, outcome: kernel_died}"), OUTCOME_KERNEL_DIED, "", "",
      .verdict = VERDICT_NOT_MEASURED },
    { "T-MUST", RUN("{dialects: grpc, stdout: a}"), OUTCOME_OK, "b", "", .verdict = VERDICT_NOT_MEASURED },
    { "T-MUST", "{run: x}", OUTCOME_OK, "", "", .verdict = VERDICT_PASSED },
    { "T-MUST", "{run: x}", OUTCOME_ERROR, "", "T-MUST:outcome ", .verdict = VERDICT_FAILED, .stops = true },

    /* An unforeseen ending goes to the strongest expectation, and a control stops its case. */
    { "T-SHOULD, T-MUST", RUN("[{stdout: a}, {clause: T-MUST, stderr: ''}]"), OUTCOME_ERROR, "",
      "T-MUST:outcome ", .verdict = VERDICT_FAILED },
    { "T-SHOULD", RUN("{stdout: a, control: true}"), OUTCOME_OK, "b", "T-SHOULD:stdout ",
      .verdict = VERDICT_WARNED, .stops = true },

    /* A defect is charged to its own clause. */
    { "T-PROBE", RUN("{stdout: abc}"), OUTCOME_OK, "a", "OUT-DELIVERED/lost:stdout ",
      .verdict = VERDICT_FAILED },
    { "T-PROBE", RUN("{text: '1'}"), OUTCOME_OK, "", "RESULT-DELIVERED/lost:text ",
      .verdict = VERDICT_FAILED },
    { "T-PROBE", RUN("{stdout: abc}"), OUTCOME_OK, "b", "T-PROBE:stdout ", .verdict = VERDICT_FAILED },
    { "T-PROBE", RUN("{stdout: abc}"), OUTCOME_OK, "late abc", "OUT-DELIVERED/lost:stdout ",
      .verdict = VERDICT_FAILED, .after_loss = true },
    { "T-MUST", RUN("{stdout: abc}"), OUTCOME_OK, "a", "T-MUST:stdout ", .verdict = VERDICT_FAILED },
    { "T-MUST", RUN("{stdout: a}"), OUTCOME_OK, "a", "STREAM-ORDER:anomalies ", .verdict = VERDICT_WARNED,
      .no_end = true },
};

static struct catalogue *load_rows(void)
{
    char folder[] = "/tmp/cellcheck-test-XXXXXX", *error = NULL;
    struct evbuffer *text = buffer_new();

    assert_int_equal(chdir(mkdtemp(folder)), 0);
    buffer_add(text, str_from(clauses));
    for (size_t i = 0; i < COUNT(rows); i++)
        evbuffer_add_printf(text, "---\n{id: t/%zu, title: T, clauses: [%s], steps: [%s]}\n", i,
                            rows[i].clauses, rows[i].step);
    assert_true(file_write("rows.yaml", buffer_str(text), 0600));

    struct catalogue *catalogue = catalogue_load(YAML_KEYS("."), &error);

    assert_string_equal(error ? error : "", "");
    evbuffer_free(text);
    assert_true(chdir("/") == 0 && folder_remove(folder));
    return catalogue;
}

static void check_row(const struct catalogue *catalogue, size_t index)
{
    const struct row *row = &rows[index];
    struct arena *arena = arena_new();
    struct target target = { .contract = "e2b",
                             .dialect = DIALECT_HTTP,
                             .features = (const char *[]){ "python", NULL } };
    struct job job = { .test = catalogue->cases[catalogue->case_count - COUNT(rows) + index],
                       .target = &target };
    struct observation seen = {
        .outcome = row->outcome, .status = -1, .out = str_from(row->out), .err = STR("")
    };

    seen.anomalies[ANOMALY_NO_END] = row->no_end ? "it closed" : NULL;

    json_t *view = view_new(&seen, OP_RUN), *entry = json_object(), *failure;
    struct ruling ruling = judge_step(&(struct hearing){ catalogue, &job, job.test->body.steps, &seen, view,
                                                         .time_scale = 1, .output_lost = row->after_loss });
    const char *told = "";
    size_t i;

    json_array_foreach(ruling.failures, i, failure)
        told = arena_printf(arena, "%s%s:%s ", told, failure_finding(arena, failure),
                            json_get_str(failure, "field").ptr);
    if (*told)
        json_object_set(entry, "failures", ruling.failures);
    checks_report(entry, &job, ruling.checks, false);
    result_decide(entry, (struct rules){ 0 });
    if (strcmp(told, row->failures) != 0 || result_verdict(entry) != row->verdict ||
        ruling.stops != row->stops)
        fail_msg("%s, ending in %s: '%s', %s, %s", row->step, outcome_name(row->outcome), told,
                 verdict_name(result_verdict(entry)), ruling.stops ? "stops" : "goes on");
    ruling_clear(&ruling);
    json_decref(entry);
    json_decref(view);
    arena_free(arena);
}

TEST(each_answer_gets_its_ruling)
{
    struct catalogue *catalogue = load_rows();

    for (size_t i = 0; i < COUNT(rows); i++)
        check_row(catalogue, i);
    catalogue_free(catalogue);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(each_answer_gets_its_ruling) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
