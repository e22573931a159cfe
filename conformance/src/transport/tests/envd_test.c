#include "transport/envd.h"

#include "common/json.h"
#include "transport/tests/samples.h"
#include "transport/transport.h"

static const struct step get_envs = { .op = OP_RAW, .method = "GET", .path = "/envs" };
static const struct pair hue = { { "HUE", 3 }, { "it's teal", 9 } };

static struct endpoint endpoint;
static struct transport *transport;

static int start(UNUSED void **state)
{
    endpoint.envd = envd_start(&hue, 1);
    endpoint.url = envd_url(endpoint.envd);
    transport = transport_open(&endpoint);
    return 0;
}

static int stop(UNUSED void **state)
{
    transport_close(transport);
    envd_stop(endpoint.envd);
    return 0;
}

/* Returns the number of requests since the last change. */
static json_int_t become(const char *mode, uint64_t delay_ms)
{
    struct step step = { .op = OP_ENVD, .name = mode, .delay_ms = delay_ms };
    struct observation *seen = transport_call(transport, &step, NULL);
    json_int_t requests = json_integer_value(json_object_get(seen->reply, "requests"));

    assert_ends(seen, OUTCOME_OK, "");
    return requests;
}

TEST(each_mode_answers_in_its_way_and_can_be_left)
{
    static const struct {
        const char *mode, *body;
        enum outcome outcome;
    } rows[] = {
        { "ok", "{\"HUE\":\"it's teal\"}", OUTCOME_OK },
        { "absent", "", OUTCOME_UNREACHABLE },
        { "garbage", "<html>", OUTCOME_OK },
        { "null", "null", OUTCOME_OK },
        { "array", "[1]", OUTCOME_OK },
        { "unauthorized", "{\"code\":401", OUTCOME_UNAUTHENTICATED },
        { "error", "{\"code\":500", OUTCOME_INTERNAL },
        { "ok", "{\"HUE\"", OUTCOME_OK },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        become(rows[i].mode, 0);

        struct observation *seen = transport_call(transport, &get_envs, NULL);

        assert_true(str_starts(seen->out, rows[i].body));
        assert_ends(seen, rows[i].outcome, "");
        assert_int_equal(become(NULL, 0), rows[i].outcome != OUTCOME_UNREACHABLE);
    }
}

TEST(it_can_be_slow)
{
    become("ok", 100);

    struct observation *seen = transport_call(transport, &get_envs, NULL);

    assert_true(seen->elapsed_ns > 90000000);
    assert_ends(seen, OUTCOME_OK, "");
}

TEST(it_can_be_stopped_while_it_hangs)
{
    become("hang", 0);
    assert_ends(transport_call(transport, &get_envs, &(struct call){ .deadline_ms = 200 }), OUTCOME_NO_ANSWER,
                "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_answers_in_its_way_and_can_be_left),
        cmocka_unit_test(it_can_be_slow),
        cmocka_unit_test(it_can_be_stopped_while_it_hangs),
    };

    return cmocka_run_group_tests(tests, start, stop);
}
