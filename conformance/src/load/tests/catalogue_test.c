#include "common/tests/check.h"

#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "load/catalogue.h"

#define HEAD "id: t/a\ntitle: T\nclauses: STREAM-ORDER\n"

static char folder[] = "/tmp/cellcheck-test-XXXXXX";

static struct catalogue *load(const char *text, char **error)
{
    assert_true(file_write("f.yaml", str_from(text), 0600));
    return catalogue_load(YAML_KEYS("."), error);
}

static const struct test_case *find(const struct catalogue *catalogue, const char *id)
{
    const json_t *index = json_object_get(catalogue->case_index, id);

    assert_non_null(index);
    return catalogue->cases[json_integer_value(index)];
}

TEST(rows_fill_in_whole_values)
{
    char *error = NULL;
    struct catalogue *catalogue =
        load(HEAD "each:\n"
                  "  - {language: [javascript, typescript], code: '{row: x}'}\n"
                  "  - {name: two, language: bash, code: b, more: [health: , health: ]}\n"
                  "steps: [run: {row: code}, {row: more}]\n",
             &error);

    assert_null(error);
    const struct test_case *typescript = find(catalogue, "t/a[typescript]"),
                           *bash = find(catalogue, "t/a[two,bash]");

    assert_string_equal(typescript->language, "typescript");
    assert_str(typescript->body.steps[0].code->text, "{row: x}");
    assert_int_equal(typescript->body.step_count, 1);
    assert_int_equal(bash->body.step_count, 3);

    static const char *const fitting[] = { "t", "t/", "t/a", "t/*", "t/a[two,bash]", "*bash]", "STREAM-*" };

    for (size_t i = 0; i < COUNT(fitting); i++)
        assert_true(case_fits(bash, fitting[i]));
    assert_false(case_fits(bash, "t/a[typescript]"));
    assert_false(case_fits(bash, "t/[a]"));
    assert_false(case_fits(bash, ""));
    catalogue_free(catalogue);
}

TEST(mistakes_are_told_with_their_line)
{
    static const char *const rows[][2] = {
        { HEAD "steps:\n- run: a\n  expcet: {}\n", "6: unknown key 'expcet'; did you mean 'expect'?" },
        { HEAD "steps:\n- run: {code: a, env: {}}\n", "5: unknown key 'env'; did you mean 'envs'?" },
        { HEAD "steps:\n- run: {envs: {}}\n", "5: 'code' is missing" },
        { HEAD "steps:\n- run: a\n  health:\n", "6: a step has one operation" },
        { HEAD "steps: []\n", "4: there are no steps" },
        { HEAD "needs: pyton\nsteps: {run: a}\n",
          "4: unknown language or feature 'pyton'; did you mean 'python'?" },
        { HEAD "steps: {run: a, expect: {clause: STREAM-SEQ}}\n",
          "4: 'STREAM-SEQ' is not among the case's clauses" },
        { HEAD "steps: {run: {code: a, context: c}}\n", "4: unknown earlier step 'c'" },
        { HEAD "steps: [{run: a, name: n}, cancel: n]\n", "4: 'n' is neither in the background nor" },
        { HEAD "steps: {run: a, after: started}\n", "4: 'after' needs a step above it" },
        { HEAD "steps: {repeat: 1000, steps: {repeat: 1000, run: a}}\n", "1: a case may make 100000 calls" },
        { HEAD "each: [{name: n, cdoe: a}, {name: m, code: a}]\nsteps: {run: {row: code}}\n",
          "4: nothing in the case refers to {row: cdoe}" },
        { HEAD "each: [{name: n, a: {row: a}}]\nsteps: {run: {row: a}}\n",
          "4: these rows refer to themselves" },
        { HEAD "each: {from: none.json, key: k}\nsteps: {run: a}\n", "4: /" },
        { HEAD "steps: {run: a}\n---\n" HEAD "steps: {run: a}\n", "6: t/a is also at f.yaml:1" },
        { HEAD "format: 2\nnovelty: 1\n", "4: format 2 needs a later cellcheck" },
        { "id: t/a\ntitle: T\nclauses: STREAM-ODRER\nsteps: {run: a}\n",
          "3: unknown clause 'STREAM-ODRER'; did you mean 'STREAM-ORDER'?" },
        { "area: A\nclauses: {id: X, text: t, source: s, levels: {e2c: must}}\n",
          "2: unknown contract 'e2c'; did you mean 'e2b'?" },
        { "- a list\n", "1: expected keys and values, found a list" },
        { "", "1: the file is empty" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        char *error = NULL;

        assert_null(load(rows[i][0], &error));
        if (!str_starts(str_from(error), "f.yaml:") || strchr(error, '\n') ||
            !str_starts(str_from(error + strlen("f.yaml:")), rows[i][1]))
            fail_msg("\"%s\" is not \"%s\"", error, rows[i][1]);
        free(error);
    }
}

TEST(all_of_a_files_mistakes_are_told_but_not_their_consequences)
{
    char *error = NULL;

    assert_null(load("id: t/a\ntitel: T\nclauses: STREAM-ODRER\neach: [python, bash]\nsteps:\n"
                     "- {create_contxt: , name: made}\n"
                     "- run: {code: a, context: made, timeout_ms: soon}\n"
                     "  expect: {clause: STREAM-ORDER, stdot: a}\n"
                     "---\n"
                     "id: t/b\nclauses: STREAM-ORDER\nlanguage: js\nsteps: {run: a}\n",
                     &error));
    assert_string_equal(
        error, "f.yaml:2: unknown key 'titel'; did you mean 'title'?\n"
               "f.yaml:3: unknown clause 'STREAM-ODRER'; did you mean 'STREAM-ORDER'?\n"
               "f.yaml:6: unknown key 'create_contxt'; did you mean 'create_context'?\n"
               "f.yaml:7: expected a whole number from 0 to 18446744073709551615, found 'soon'\n"
               "f.yaml:8: unknown key 'stdot'; did you mean 'stdout'?\n"
               "f.yaml:10: 'title' is missing\n"
               "f.yaml:12: unknown language 'js' (one of: python, bash, javascript, typescript, r, java)");
    free(error);
}

TEST(a_named_level_overrides_all)
{
    char *error = NULL;
    struct catalogue *catalogue = load(
        "area: A\nclauses: {id: X, text: t, source: s, levels: {all: should, e2b: must, cube: none}}\n---\n"
        "area: B\nsdk: true\nclauses: {id: Y, text: t, source: s, levels: {e2b: must}}\n",
        &error);
    const struct clause *wire = catalogue_clause(catalogue, "X"), *sdk = catalogue_clause(catalogue, "Y");

    assert_int_equal(clause_level(wire, "rayito-0.1", NULL), LEVEL_SHOULD);
    assert_int_equal(clause_level(wire, "e2b", "cube"), LEVEL_MUST);
    assert_int_equal(clause_level(wire, "cube", NULL), LEVEL_NONE);
    assert_int_equal(clause_level(sdk, "e2b", NULL), LEVEL_NONE);
    assert_int_equal(clause_level(sdk, "cube", "e2b"), LEVEL_MUST);
    catalogue_free(catalogue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_fill_in_whole_values),
        cmocka_unit_test(mistakes_are_told_with_their_line),
        cmocka_unit_test(all_of_a_files_mistakes_are_told_but_not_their_consequences),
        cmocka_unit_test(a_named_level_overrides_all),
    };

    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    folder_remove(folder);
    return failed;
}
