#include "common/tests/check.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"

static struct event_base *loop;
static struct commands *commands;
static struct vars environment;

/* A stream read to its end. */
struct outcome {
    pid_t pid;
    uint64_t last_seq;
    size_t bytes;
    char out[64], err[64]; /* the first bytes */
    struct command_event last;
};

static int set_up(UNUSED void **state)
{
    loop = event_base_new();
    commands = commands_new(loop);
    vars_set(&environment, "PATH", "/usr/bin:/bin");
    return 0;
}

static int tear_down(UNUSED void **state)
{
    commands_free(commands);
    event_base_dispatch(loop);
    event_base_free(loop);
    vars_clear(&environment);
    return 0;
}

static struct command_stream *start_in(const char *cwd, const char *program, const char *script,
                                       uint64_t timeout_ms)
{
    struct str arguments[] = { STR("-c"), str_from(script) };
    struct command_request request = { .program = str_from(program),
                                       .arguments = arguments,
                                       .argument_count = 2,
                                       .environment = &environment,
                                       .cwd = str_from(cwd),
                                       .timeout_ms = timeout_ms };

    return commands_start(commands, &request, NULL, NULL);
}

static struct command_stream *start(const char *script)
{
    return start_in("/", "sh", script, 0);
}

static const struct command_event *next(struct command_stream *stream)
{
    const struct command_event *event;

    while (!(event = command_stream_next(stream)))
        assert_int_equal(event_base_loop(loop, EVLOOP_ONCE), 0);
    return event;
}

static struct outcome finish(struct command_stream *stream)
{
    struct outcome outcome = { 0 };

    do {
        const struct command_event *event = next(stream);
        char *text = event->kind == COMMAND_STDOUT ? outcome.out : outcome.err;

        outcome.last = *event;
        outcome.pid |= event->pid;
        if (event->seq) {
            assert_true(outcome.last_seq == 0 || event->seq == outcome.last_seq + 1);
            outcome.last_seq = event->seq;
            outcome.bytes += event->bytes.len;
            snprintf(text + strlen(text), sizeof(outcome.out) - strlen(text), "%.*s", (int)event->bytes.len,
                     event->bytes.ptr);
        }
    } while (outcome.last.kind != COMMAND_END && outcome.last.kind != COMMAND_REFUSED);
    assert_null(command_stream_next(stream));
    command_stream_close(stream);
    return outcome;
}

static struct outcome replay(pid_t pid, uint64_t from_seq)
{
    return finish(commands_connect(commands, pid, from_seq, NULL, NULL));
}

TEST(a_command_ends_with_its_own_process_and_can_be_replayed)
{
    struct outcome first = finish(start("sleep 600 & echo out; echo err >&2; exit 3"));
    struct outcome again = replay(first.pid, 1);

    assert_string_equal(first.out, "out\n");
    assert_string_equal(first.err, "err\n");
    assert_int_equal(first.last.exit_code, 3);
    assert_string_equal(again.out, first.out);
    assert_int_equal(again.last.exit_code, 3);
    assert_int_equal(replay(first.pid, 0).bytes, 0);
    assert_int_equal(replay(first.pid, 4).last.refusal.kind, KIND_OUT_OF_RANGE);
    assert_int_equal(replay(1, 0).last.refusal.kind, KIND_NOT_FOUND);
}

TEST(bad_requests_are_refused)
{
    const char *rows[][2] = {
        { "/", "" }, { "/", "no-such-program" }, { "usr", "sh" }, { "/no/such", "sh" }
    };

    for (size_t i = 0; i < COUNT(rows); i++)
        assert_int_equal(finish(start_in(rows[i][0], rows[i][1], "", 0)).last.refusal.kind,
                         KIND_INVALID_ARGUMENT);
}

TEST(a_reader_that_lags_behind_another_is_cut_off_alone)
{
    struct command_stream *stream = start("head -c 70000000 /dev/zero");
    pid_t pid = next(stream)->pid;
    struct command_stream *stalled = commands_connect(commands, pid, 0, NULL, NULL);

    assert_int_equal(finish(stream).bytes, 70000000);
    assert_int_equal(finish(stalled).last.end, COMMAND_TRUNCATED);
    assert_int_equal(replay(pid, 1).last.refusal.kind, KIND_OUT_OF_RANGE);
}

TEST(a_timeout_leaves_no_descendant)
{
    struct command_stream *stream = start_in("/", "sh", "setsid sleep 600 & echo $!; wait", 500);
    struct outcome outcome = finish(stream);
    pid_t daemon = (pid_t)strtol(outcome.out, NULL, 10);

    assert_int_equal(outcome.last.end, COMMAND_TIMED_OUT);
    assert_int_equal(outcome.last.exit_code, 143);
    assert_true(daemon == 0 || kill(daemon, 0) == -1);
}

TEST(a_suspend_ends_the_stream_but_not_the_command)
{
    struct command_stream *stream = start("echo a; exec sleep 600");
    pid_t pid = next(stream)->pid;

    assert_str(next(stream)->bytes, "a\n");
    assert_int_equal(commands_suspend(commands), 1);
    assert_int_equal(finish(stream).last.end, COMMAND_SUSPENDING);
    assert_int_equal(finish(start("")).last.refusal.kind, KIND_UNAVAILABLE);
    commands_resume(commands);
    assert_int_equal(commands_signal(commands, pid, 65).kind, KIND_INVALID_ARGUMENT);
    assert_int_equal(commands_signal(commands, pid, SIGKILL).kind, KIND_NONE);

    struct outcome outcome = replay(pid, 1);

    assert_string_equal(outcome.out, "a\n");
    assert_int_equal(outcome.last.end, COMMAND_SIGNALED);
    assert_int_equal(outcome.last.exit_code, 137);
    assert_int_equal(commands_signal(commands, pid, SIGKILL).kind, KIND_NOT_FOUND);
}

TEST(streams_outlive_their_sandbox)
{
    struct command_stream *running = start("sleep 600");

    next(running);
    struct command_stream *starting = start("sleep 600");

    commands_free(commands);
    commands = NULL;
    assert_int_equal(finish(running).last.end, COMMAND_TERMINATING);
    assert_int_equal(finish(starting).last.refusal.kind, KIND_UNAVAILABLE);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_command_ends_with_its_own_process_and_can_be_replayed), CASE(bad_requests_are_refused),
        CASE(a_reader_that_lags_behind_another_is_cut_off_alone),      CASE(a_timeout_leaves_no_descendant),
        CASE(a_suspend_ends_the_stream_but_not_the_command),           CASE(streams_outlive_their_sandbox),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
