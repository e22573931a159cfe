/* Sessions with drivers that are a few lines of shell, since no real SDK dies or hangs on demand. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "common/json.h"
#include "common/tests/check.h"
#include "sdk/sdk.h"

/* A cell's code says what the driver does. Its output is the driver's process id. */
static const char script[] =
    "echo '{\"protocol\":1,\"sdk\":\"shell\",\"version\":\"1\",\"family\":\"e2b\",\"dialect\":\"http\","
    "\"capabilities\":[\"language\"]}'\n"
    "while read -r line; do\n"
    "  id=${line##*:}; id=${id%?}\n"
    "  case $line in\n"
    "  *crash*) echo 'last words' >&2; exit 1;;\n"
    "  *hang*) ;;\n"
    "  *babble*) echo babble;;\n"
    "  *refuse*) echo '{\"id\":'$id',\"raised\":\"sdk_error\",\"exception\":\"E\",\"status\":501}';;\n"
    "  *variables*) echo '{\"id\":'$id',\"stdout\":\"'$AWS_PROFILE,$https_proxy,$no_proxy'\"}';;\n"
    "  *) echo '{\"id\":'$id',\"stdout\":\"'$$'\",\"elapsed_ns\":7}';;\n"
    "  esac\n"
    "done";

struct fixture {
    struct sdk *sdk;
    struct sdk_session *session;
    struct transport *handle;
    struct observation *seen;
};

static const struct endpoint loopback = { .url = "http://127.0.0.1:1" };

static void reopen(struct fixture *fixture, const struct endpoint *endpoint)
{
    transport_close(fixture->handle);
    sdk_session_close(fixture->session);
    fixture->session = endpoint ? sdk_session_open(fixture->sdk, endpoint, NULL, 0) : NULL;
    fixture->handle = endpoint ? sdk_session_transport(fixture->session) : NULL;
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = NEW(struct fixture);
    char *error = NULL;

    fixture->sdk = sdk_new(&(struct sdk_choice){ .command = script }, &error);
    assert_non_null(fixture->sdk);
    reopen(fixture, &loopback);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;

    observation_free(fixture->seen);
    reopen(fixture, NULL);
    sdk_free(fixture->sdk);
    free(fixture);
    return 0;
}

static const struct observation *run(struct fixture *fixture, const char *code, uint64_t deadline_ms)
{
    observation_free(fixture->seen);
    fixture->seen = transport_call(fixture->handle, &(struct step){ .op = OP_RUN, .code = str_from(code) },
                                   &(struct call){ .deadline_ms = deadline_ms });
    return fixture->seen;
}

static pid_t serving(struct fixture *fixture)
{
    uint64_t pid = 0;

    assert_int_equal(run(fixture, "", 0)->outcome, OUTCOME_OK);
    assert_true(str_to_u64(fixture->seen->out, INT32_MAX, &pid));
    return (pid_t)pid;
}

TEST(sessions_take_turns_with_one_process)
{
    pid_t first = serving(*state);

    reopen(*state, &loopback);
    assert_int_equal(serving(*state), first);
}

TEST(the_driver_keeps_the_time)
{
    assert_int_equal(run(*state, "", 0)->elapsed_ns, 7);
}

TEST(a_crash_breaks_one_step_and_shows_stderr)
{
    pid_t first = serving(*state);
    const struct observation *seen = run(*state, "crash", 0);

    assert_int_equal(seen->outcome, OUTCOME_BROKEN);
    assert_non_null(strstr(seen->message.ptr, "last words"));
    assert_int_not_equal(serving(*state), first);
}

TEST(a_driver_that_hangs_is_ended_and_replaced)
{
    pid_t first = serving(*state);

    assert_int_equal(run(*state, "hang", 50)->outcome, OUTCOME_NO_ANSWER);
    assert_int_not_equal(serving(*state), first);
    assert_true(kill(first, 0) != 0 && errno == ESRCH);
}

TEST(a_line_that_is_not_json_breaks_the_step)
{
    assert_str(run(*state, "babble", 0)->message, "the driver wrote a line that is not a JSON object");
    serving(*state);
}

TEST(a_status_gives_the_outcome_and_the_class_stays_apart)
{
    const struct observation *seen = run(*state, "refuse", 0);

    assert_int_equal(seen->outcome, OUTCOME_UNIMPLEMENTED);
    assert_str(json_get_str(seen->reply, "raised"), "sdk_error");
    assert_str(json_get_str(seen->reply, "exception"), "E");
}

/* The shell driver opens no connection, so these addresses are only ever text. */
TEST(a_driver_gets_no_credentials_and_no_way_out_but_to_the_target)
{
    static const struct endpoint remote = { .url = "https://sandbox.invalid:443/x" };
    const char *variables = run(*state, "variables", 0)->out.ptr;

    assert_true(str_starts(str_from(variables), ",http://127.0.0.1:"));
    assert_string_equal(strchr(variables + 1, ','), ",127.0.0.1,localhost,::1");
    reopen(*state, &remote);
    assert_string_equal(strrchr(run(*state, "variables", 0)->out.ptr, ','), ",sandbox.invalid");
}

TEST(what_the_driver_did_not_declare_is_not_asked_of_it)
{
    struct fixture *fixture = *state;

    assert_null(sdk_lacks(fixture->sdk, &(struct step){ .op = OP_RUN, .language = STR("bash") }));
    fixture->seen = transport_call(fixture->handle, &(struct step){ .op = OP_LIST_CONTEXTS }, NULL);
    assert_int_equal(fixture->seen->outcome, OUTCOME_UNSUPPORTED);
}

TEST(a_bad_choice_is_explained)
{
    static const struct {
        struct sdk_choice choice;
        const char *says;
    } rows[] = {
        { { .spec = "rayto" }, "there are rayito, rayito-async" },
        { { .spec = "rayito@--pre" }, "neither a version nor a path" },
        { { .spec = "rayito@" }, "neither a version nor a path" },
        { { .spec = "e2b-js", .fault = "driver-raw-language" }, "needs --sdk rayito" },
        { { .command = "echo no module >&2" }, "ended; its stderr ends with: no module" },
        { { .command = "echo '{\"protocol\":1}'" }, "greeting is incomplete" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        char *error = NULL;

        assert_null(sdk_new(&rows[i].choice, &error));
        if (!strstr(error, rows[i].says))
            fail_msg("\"%s\" lacks \"%s\"", error, rows[i].says);
        free(error);
    }
}

int main(void)
{
#define WITH_SESSION(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        WITH_SESSION(sessions_take_turns_with_one_process),
        WITH_SESSION(the_driver_keeps_the_time),
        WITH_SESSION(a_crash_breaks_one_step_and_shows_stderr),
        WITH_SESSION(a_driver_that_hangs_is_ended_and_replaced),
        WITH_SESSION(a_line_that_is_not_json_breaks_the_step),
        WITH_SESSION(a_status_gives_the_outcome_and_the_class_stays_apart),
        WITH_SESSION(a_driver_gets_no_credentials_and_no_way_out_but_to_the_target),
        WITH_SESSION(what_the_driver_did_not_declare_is_not_asked_of_it),
        cmocka_unit_test(a_bad_choice_is_explained),
    };

    setenv("AWS_PROFILE", "production", 1);
    unsetenv("https_proxy");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
