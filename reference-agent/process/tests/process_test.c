#include "common/tests/check.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/paths.h"
#include "process/process.h"
#include "process/tree.h"

struct run {
    struct event_base *loop;
    struct process *process;
    FILE *input, *output;
    struct process_exit end;
    bool started, exited, gone;
};

static void on_started(void *arg, UNUSED pid_t pid)
{
    ((struct run *)arg)->started = true;
}

static void on_exited(void *arg, const struct process_exit *end)
{
    struct run *run = arg;

    assert_false(run->exited);
    run->exited = true;
    run->end = *end;
}

static void on_gone(void *arg)
{
    ((struct run *)arg)->gone = true;
}

static const struct process_callbacks callbacks = { on_started, on_exited, on_gone };

static void start(struct run *run, const char *cwd, char *program, char *script)
{
    int in[2], out[2];

    assert_int_equal(pipe(in) | pipe(out), 0);
    struct process_spec spec = { .argv = (char *[]){ program, "-c", script, NULL },
                                 .envp = (char *[]){ "PATH=/usr/bin:/bin", "A=b", NULL },
                                 .cwd = cwd,
                                 .cpu_seconds = 900,
                                 .stdio = { in[0], out[1], -1 } };

    *run =
        (struct run){ .loop = event_base_new(), .input = fdopen(in[1], "w"), .output = fdopen(out[0], "r") };
    run->process = process_start(run->loop, &spec, &callbacks, run);
    close(in[0]);
    close(out[1]);
}

static void await(struct run *run, const bool *condition)
{
    while (!*condition)
        assert_int_equal(event_base_loop(run->loop, EVLOOP_ONCE), 0);
}

static void finish(struct run *run)
{
    process_free(run->process);
    event_base_dispatch(run->loop);
    event_base_free(run->loop);
    if (run->input) {
        fclose(run->input);
        fclose(run->output);
    }
}

static pid_t read_pid(struct run *run)
{
    char line[32];

    assert_non_null(fgets(line, sizeof(line), run->output));
    return (pid_t)strtol(line, NULL, 10);
}

TEST(the_child_gets_what_the_spec_says_and_nothing_else)
{
    struct run run;
    char text[128] = "";

    signal(SIGINT, SIG_IGN);
    start(&run, "/usr", "sh", "echo $A $PWD $(ulimit -t); ls /proc/self/fd; kill -INT $$");
    await(&run, &run.gone);
    assert_true(fread(text, 1, sizeof(text) - 1, run.output) > 0);
    assert_string_equal(text, "b /usr 900\n0\n1\n2\n3\n");
    assert_int_equal(WTERMSIG(run.end.status), SIGINT);
    finish(&run);
    signal(SIGINT, SIG_DFL);
}

TEST(a_failure_to_start_names_its_cause)
{
    struct run run;

    start(&run, "/dev/null", "sh", "");
    await(&run, &run.gone);
    assert_int_equal(run.end.failure, PROCESS_NO_CWD);
    assert_int_equal(run.end.error, ENOTDIR);
    finish(&run);
    start(&run, "/", "no-such-program", "");
    await(&run, &run.gone);
    assert_int_equal(run.end.failure, PROCESS_NO_EXEC);
    assert_false(run.started);
    finish(&run);
}

TEST(a_daemon_outlives_the_child_but_not_the_handle)
{
    struct run run;

    start(&run, "/", "sh", "setsid sh -c 'echo $$; exec sleep 600' & exit 3");
    pid_t daemon = read_pid(&run);

    await(&run, &run.exited);
    assert_int_equal(WEXITSTATUS(run.end.status), 3);
    assert_int_equal(kill(daemon, 0), 0);
    finish(&run);
    assert_int_equal(kill(daemon, 0), -1);
    assert_false(run.gone);
}

TEST(a_child_that_kills_its_keeper_is_reported_dead)
{
    struct run run;

    start(&run, "/", "sh", "read go; kill -KILL $PPID; exec sleep 600");
    await(&run, &run.started);
    fputs("\n", run.input);
    fflush(run.input);
    await(&run, &run.gone);
    assert_int_equal(WTERMSIG(run.end.status), SIGKILL);
    assert_true(run.end.unsupervised);
    finish(&run);
}

TEST(an_adopted_child_is_supervised_alike)
{
    struct run run = { .loop = event_base_new() };
    int fd;

    run.process = process_adopt(run.loop, &callbacks, &run, &fd);
    pid_t keeper = fork();

    if (keeper == 0) {
        pid_t child = fork();

        if (child == 0)
            execlp("setsid", "setsid", "sleep", "600", NULL);
        fcntl(fd, F_SETFD, 0);
        execl(path_program("cellcheck-keeper"), "keeper", "--adopt", xasprintf("%d", child),
              xasprintf("%d", fd), NULL);
        _exit(1);
    }
    close(fd);
    await(&run, &run.started);
    assert_int_equal(process_keeper_pid(run.process), keeper);
    process_kill(run.process);
    await(&run, &run.gone);
    assert_int_equal(WTERMSIG(run.end.status), SIGKILL);
    waitpid(keeper, NULL, 0);
    finish(&run);
}

TEST(a_mark_parts_new_jobs_from_old_ones_and_their_children)
{
    struct run run;
    char folder[] = "/tmp/cellcheck-test-XXXXXX";

    /* After the mark the old job starts a child, and the shell starts a job and an orphan. */
    start(&run, mkdtemp(folder), "sh",
          "mkfifo ready; exec 3<&0; (read go <&3; sleep 600 & echo >ready; wait) & echo $!;"
          "read go <ready; (setsid sleep 600 &); sleep 600 & echo $!; wait");
    await(&run, &run.started);
    pid_t old = read_pid(&run), keeper = process_keeper_pid(run.process), shell = process_pid(run.process);
    struct tree_mark mark = tree_mark_now();

    assert_int_equal(tree_signal_since(mark, keeper, shell, 0), 0);
    fputs("\n", run.input);
    fflush(run.input);
    read_pid(&run);
    assert_int_equal(tree_signal_since(mark, keeper, shell, SIGKILL), 2);
    assert_int_equal(tree_signal_all(old, 0), 1);
    finish(&run);
    folder_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_child_gets_what_the_spec_says_and_nothing_else),
        cmocka_unit_test(a_failure_to_start_names_its_cause),
        cmocka_unit_test(a_daemon_outlives_the_child_but_not_the_handle),
        cmocka_unit_test(a_child_that_kills_its_keeper_is_reported_dead),
        cmocka_unit_test(an_adopted_child_is_supervised_alike),
        cmocka_unit_test(a_mark_parts_new_jobs_from_old_ones_and_their_children),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
