#include "common/tests/check.h"

#include "common/json.h"
#include "result/result.h"

#define CASE(verdict, level) "{\"verdict\":\"" verdict "\",\"level\":\"" level "\"}"
#define PASS CASE("passed", "must")

TEST(what_was_not_measured_is_never_green)
{
    static const struct {
        const char *cases, *rest;
        int status;
    } rows[] = {
        { PASS "," CASE("warned", "should") "," CASE("known", "must"), "", 0 },
        { PASS "," CASE("not_measured", "should"), "", 0 },
        { PASS "," CASE("not_measured", "should"), ",\"strict\":true", 3 },
        { PASS "," CASE("not_measured", "must"), "", 3 },
        { PASS "," CASE("novel", "must"), "", 3 },
        { CASE("not_applicable", "must"), "", 3 },
        { "", "", 3 },
        { PASS, ",\"partial\":{\"interrupted\":true}", 3 },
        { PASS, ",\"partial\":{\"unmatched\":[\"x\"]}", 3 },
        { PASS, ",\"partial\":{\"filter\":[\"x\"]}", 0 },
        { PASS, ",\"problems\":[\"stale\"]", 1 },
        { CASE("failed", "must") "," CASE("not_measured", "must"), "", 1 },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        char *text = xasprintf("{\"cases\":[%s]%s}", rows[i].cases, rows[i].rest);
        json_t *result = must(json_parse(str_from(text), NULL));

        if (result_tally(result) != rows[i].status)
            fail_msg("%s does not give %d", text, rows[i].status);
        json_decref(result);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(what_was_not_measured_is_never_green) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
