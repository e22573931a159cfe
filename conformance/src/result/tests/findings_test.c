#include "common/tests/check.h"

#include <string.h>

#include "common/arena.h"
#include "common/json.h"
#include "result/findings.h"

#define FAILURE(clause, harm, rest) \
    "{'clause':'" clause "','harm':'" harm "','level':'should','field':'stdout'" rest "}"
#define CASE(id, language, failures) \
    "{'id':'" id "','language':'" language "','dialect':'http','failures':[" failures "]}"
#define ONE(id, clause, harm) CASE(id, "python", FAILURE(clause, harm, ""))
#define SOMETIMES ",'failed':1,'tries':2"

/* ROOT explains every clause but APART. */
static json_t *result_with(const char *cases)
{
    char *text = xasprintf("{'format':2,'clauses':{'ROOT':{'explains':['*','!APART']}},'cases':[%s]}", cases);

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *result = must(json_parse(str_from(text), NULL));

    free(text);
    return result;
}

TEST(failures_are_grouped_by_cause_and_ranked)
{
    static const struct {
        const char *cases, *findings; /* ID*REACH */
    } rows[] = {
        { ONE("a", "A", "") "," ONE("b", "A", ""), "A*2 " },
        { CASE("a", "python", FAILURE("A", "", "") "," FAILURE("A", "leak", "")), "A/leak*1 " },
        { ONE("a", "A", "lost") "," ONE("b", "ROOT", "wrong") "," ONE("c", "B", ""), "ROOT/wrong*3 " },
        { ONE("a", "APART", "") "," ONE("b", "ROOT", "wrong"), "ROOT/wrong*1 APART*1 " },
        { CASE("a", "bash", FAILURE("A", "", "")) "," ONE("b", "ROOT", ""), "A*1 ROOT*1 " },
        /* Harm does not vanish under what is harmless, a leak under another harm, or anything under a hang.
         */
        { ONE("a", "A", "lost") "," ONE("b", "ROOT", ""), "A/lost*1 ROOT*1 " },
        { ONE("a", "A", "leak") "," ONE("b", "ROOT", "wrong"), "A/leak*1 ROOT/wrong*1 " },
        { ONE("a", "A", "wrong") "," ONE("b", "ROOT", "hang"), "ROOT/hang*1 A/wrong*1 " },
        /* What comes and goes explains only its like. */
        { ONE("a", "A", "hang") "," ONE("c", "B", "") "," CASE("b", "python",
                                                               FAILURE("ROOT", "hang", SOMETIMES)),
          "ROOT/hang*2 B*1 " },
        /* Each harm's widest finding comes before any harm's second, and known ones come last. */
        { ONE("a", "A", "hang") "," ONE("b", "A", "hang") "," ONE("c", "B", "hang") "," ONE(
              "d", "C", "wrong") "," ONE("e", "D", ""),
          "A/hang*2 C/wrong*1 B/hang*1 D*1 " },
        { CASE("a", "python", FAILURE("A", "leak", ",'known':true")) "," ONE("b", "B", ""), "B*1 A/leak*1 " },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct arena *arena = arena_new();
        json_t *result = result_with(rows[i].cases), *findings = findings_new(result), *finding;
        const char *told = "";
        size_t j;

        json_array_foreach(findings, j, finding)
            told = arena_printf(arena, "%s%s*%d ", told, json_get_str(finding, "id").ptr,
                                (int)json_integer_value(json_object_get(finding, "cases")));
        assert_string_equal(told, rows[i].findings);
        json_decref(findings);
        json_decref(result);
        arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(failures_are_grouped_by_cause_and_ranked) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
