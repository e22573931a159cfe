#include "kernels/kernel.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/log.h"
#include "kernels/client.h"
#include "kernels/output.h"
#include "process/tree.h"

/* A process in uninterruptible sleep outlasts SIGKILL, and must not hold up its context for ever. */
enum { DYING_MS = 10000, SWEEP_AGAIN_MS = 1, SWEEP_ROUNDS = 1000, LOGGED_BYTES = 2000 };

struct kernel {
    struct launcher *launcher;
    const struct kernel_spec *spec;
    struct context *context;
    char *folder;
    struct jupyter_connection *connection;
    struct arena *arena;
    struct launch launch; /* its descriptors are closed once the process runs */
    struct vars vars;
    struct process *process;
    struct client *client;
    struct output *outputs[2];
    struct event *deadline; /* to be ready, and later to be gone */
    struct event *repeat;   /* of an interrupt, and then of the sweep after it */
    char *fate;             /* why it is ending; NULL while it is not */
    bool ready, stopped;

    /* The running cell. */
    struct tree_mark mark;
    bool sent, started, interrupted, answered;
    int sweeps;
};

static void after(struct event *timer, uint64_t ms)
{
    struct timeval wait = clock_timeval(ms);

    evtimer_add(timer, &wait);
}

static void set_output_mode(struct kernel *kernel, enum output_mode mode)
{
    for (size_t i = 0; i < COUNT(kernel->outputs); i++) {
        if (kernel->outputs[i])
            output_set_mode(kernel->outputs[i], mode);
    }
}

/* Takes over `fate`. The first reason stands. */
static void end_kernel(struct kernel *kernel, char *fate)
{
    if (kernel->fate) {
        free(fate);
        return;
    }
    kernel->fate = fate;
    evtimer_del(kernel->repeat);
    after(kernel->deadline, kernel->process ? DYING_MS : 0);
    if (kernel->process)
        process_kill(kernel->process);
}

void kernel_stop(struct kernel *kernel)
{
    /* Its processes die one by one, and what the last say of that is no output of the cell. */
    for (size_t i = 0; i < COUNT(kernel->outputs) && kernel->outputs[i]; i++)
        output_seal(kernel->outputs[i]);
    kernel->stopped = true;
    end_kernel(kernel, xstrdup("the kernel was stopped"));
}

static void log_failed_start(struct kernel *kernel)
{
    /* No cell has run, but a runtime may quote a variable that it dislikes. */
    struct str said =
        kernel->outputs[1] && kernel->vars.count == 0 ? output_kept(kernel->outputs[1]) : STR("");

    said = str_trim(said);
    if (said.len > LOGGED_BYTES)
        said = (struct str){ said.ptr + said.len - LOGGED_BYTES, LOGGED_BYTES };
    log_line("the %s kernel (%s) failed to start: %s%s%.*s", kernel->spec->language, kernel->spec->argv[0],
             kernel->fate, said.len > 0 ? "\n" : "", (int)said.len, said.ptr);
}

static void close_write_ends(struct kernel *kernel)
{
    if (kernel->launch.stdout_fd >= 0)
        close(kernel->launch.stdout_fd);
    if (kernel->launch.stderr_fd >= 0)
        close(kernel->launch.stderr_fd);
    kernel->launch.stdout_fd = kernel->launch.stderr_fd = -1;
}

static void on_gone(void *arg)
{
    struct kernel *kernel = arg;

    close_write_ends(kernel);
    if (!kernel->ready && !kernel->stopped)
        log_failed_start(kernel);
    if (kernel->sent && !kernel->started)
        set_output_mode(kernel, OUTPUT_DELIVER);
    set_output_mode(kernel, OUTPUT_DISCARD);
    client_free(kernel->client);
    process_free(kernel->process);
    output_free(kernel->outputs[0]);
    output_free(kernel->outputs[1]);
    jupyter_connection_free(kernel->connection);
    event_free(kernel->deadline);
    event_free(kernel->repeat);
    folder_remove(kernel->folder);
    context_kernel_gone(kernel->context, kernel->fate);
    vars_clear(&kernel->vars);
    arena_free(kernel->arena);
    free(kernel->fate);
    free(kernel);
}

static void on_deadline(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct kernel *kernel = arg;

    if (kernel->fate)
        on_gone(kernel);
    else
        end_kernel(kernel, xstrdup("it did not answer in time"));
}

static void launch_process(struct kernel *kernel);

static void on_exited(void *arg, const struct process_exit *end)
{
    struct kernel *kernel = arg;

    /* A fork server that dies takes its unread requests with it. */
    if (end->failure == PROCESS_NO_KEEPER && !kernel->client && !kernel->launch.cold && !kernel->fate) {
        kernel->launch.cold = true;
        process_free(kernel->process);
        launch_process(kernel);
    } else if (end->failure != PROCESS_RAN) {
        end_kernel(kernel, xasprintf("kernel process could not run (%s)", strerror(end->error)));
    } else if (end->unsupervised && kernel->ready && !kernel->fate) {
        end_kernel(kernel, xstrdup("the kernel's keeper was killed"));
        context_supervisor_lost(kernel->context);
    } else if (WIFSIGNALED(end->status)) {
        end_kernel(kernel, xasprintf("kernel process exited (signal %d)", WTERMSIG(end->status)));
    } else {
        end_kernel(kernel, xasprintf("kernel process exited (code %d)", WEXITSTATUS(end->status)));
    }
}

/* Returns how many processes the running cell has started. */
static size_t signal_cell_processes(const struct kernel *kernel, int signal)
{
    pid_t pid = process_pid(kernel->process);

    if (kernel->spec->ends_own_processes || !kernel->spec->repairs || pid == 0)
        return 0;
    return tree_signal_since(kernel->mark, process_keeper_pid(kernel->process), pid, signal);
}

/* A kernel can miss an interrupt, and a cell can start another process after one, so it is repeated. */
static void send_interrupt(struct kernel *kernel)
{
    if (client_cell_answered(kernel->client))
        return;
    if (kernel->spec->interrupt_by_message)
        client_send_interrupt(kernel->client);
    else
        process_signal(kernel->process, SIGINT, !kernel->spec->repairs);
    signal_cell_processes(kernel, SIGINT);
    if (kernel->spec->repairs)
        after(kernel->repeat, kernel->spec->interrupt_every_ms);
}

bool kernel_interrupt(struct kernel *kernel)
{
    if (kernel->fate || client_cell_answered(kernel->client))
        return false;
    kernel->interrupted = true;
    /* Before the cell has started, the interrupt would hit something else. */
    if (kernel->started)
        send_interrupt(kernel);
    return true;
}

/* An interrupted cell ends only when none of its processes is left. */
static void end_cell(struct kernel *kernel)
{
    kernel->answered = true;
    if (kernel->interrupted && signal_cell_processes(kernel, SIGKILL) > 0 &&
        ++kernel->sweeps < SWEEP_ROUNDS) {
        after(kernel->repeat, SWEEP_AGAIN_MS);
        return;
    }
    evtimer_del(kernel->repeat);
    set_output_mode(kernel, OUTPUT_DISCARD);
    kernel->sent = kernel->started = kernel->interrupted = kernel->answered = false;
    kernel->sweeps = 0;
    context_cell_event(kernel->context, &(struct cell_event){ .kind = EVENT_END });
}

static void on_repeat(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct kernel *kernel = arg;

    (kernel->answered ? end_cell : send_interrupt)(kernel);
}

static void on_output(void *arg, const struct cell_event *event)
{
    const struct kernel *kernel = arg;

    context_cell_event(kernel->context, event);
}

static void on_event(void *arg, const struct cell_event *event)
{
    struct kernel *kernel = arg;

    if (event->kind == EVENT_STDOUT || event->kind == EVENT_STDERR) {
        output_add(kernel->outputs[event->kind == EVENT_STDERR], event->text);
        return;
    }
    if (event->kind == EVENT_END) {
        end_cell(kernel);
        return;
    }
    if (event->kind == EVENT_RESULT) {
        output_flush(kernel->outputs[0]);
        output_flush(kernel->outputs[1]);
    }
    context_cell_event(kernel->context, event);
    if (event->kind == EVENT_STARTED) {
        kernel->started = true;
        set_output_mode(kernel, OUTPUT_DELIVER);
        if (kernel->interrupted && !kernel->fate)
            send_interrupt(kernel);
    }
}

static void on_sending(void *arg)
{
    struct kernel *kernel = arg;

    kernel->sent = true;
    kernel->mark = tree_mark_now();
    set_output_mode(kernel, OUTPUT_KEEP);
}

static void on_ready(void *arg)
{
    struct kernel *kernel = arg;

    if (kernel->fate)
        return;
    kernel->ready = true;
    evtimer_del(kernel->deadline);
    set_output_mode(kernel, OUTPUT_DISCARD);
    context_kernel_ready(kernel->context);
}

static void on_broken(void *kernel, const char *why)
{
    end_kernel(kernel, xasprintf("the kernel was stopped because %s", why));
}

/* If the process was ending anyway, this leaves its own exit status as the fate. */
static void on_lost(void *arg)
{
    const struct kernel *kernel = arg;

    process_kill(kernel->process);
}

static void on_started(void *arg, UNUSED pid_t pid)
{
    static const struct client_callbacks callbacks = {
        .ready = on_ready, .sending = on_sending, .event = on_event, .broken = on_broken, .lost = on_lost
    };
    struct kernel *kernel = arg;

    close_write_ends(kernel);
    kernel->client = client_new(kernel->launcher->loop, kernel->launcher->zmq, kernel->spec,
                                kernel->connection, &callbacks, kernel);
    if (!kernel->client)
        end_kernel(kernel, xasprintf("no socket to it (%s)", strerror(errno)));
}

static void launch_process(struct kernel *kernel)
{
    static const struct process_callbacks callbacks = { on_started, on_exited, on_gone };

    kernel->process = launcher_start(kernel->launcher, &kernel->launch, &callbacks, kernel);
}

/* Makes the folder, the connection file and the pipes. False, with errno, on failure. */
static bool prepare(struct kernel *kernel)
{
    struct arena *arena = kernel->arena;
    struct launch *launch = &kernel->launch;
    struct event_base *loop = kernel->launcher->loop;

    if (!mkdtemp(kernel->folder))
        return false;
    launch->folder = kernel->folder;
    launch->connection_file = arena_printf(arena, "%s/connection.json", kernel->folder);
    kernel->connection =
        jupyter_connection_new(kernel->spec->tcp ? NULL : arena_printf(arena, "%s/s", kernel->folder));
    if (!kernel->connection || !jupyter_connection_write(kernel->connection, launch->connection_file))
        return false;
    kernel->outputs[0] = output_new(loop, EVENT_STDOUT, &launch->stdout_fd, on_output, kernel);
    kernel->outputs[1] = output_new(loop, EVENT_STDERR, &launch->stderr_fd, on_output, kernel);
    if (!kernel->outputs[0] || !kernel->outputs[1])
        return false;
    if (!kernel->spec->repairs)
        close_write_ends(kernel); /* so it writes to /dev/null */
    return true;
}

struct kernel *kernel_start(struct launcher *launcher, struct context *context,
                            const struct language *language, const char *home, const char *cwd,
                            const struct vars *vars)
{
    struct kernel *kernel = NEW(struct kernel);

    kernel->launcher = launcher;
    kernel->spec = &launcher->image->kernels[language - launcher->image->languages];
    kernel->context = context;
    kernel->arena = arena_new();
    kernel->folder = arena_printf(kernel->arena, "%s/kXXXXXX", launcher->runtime);
    vars_merge(&kernel->vars, vars);
    kernel->launch = (struct launch){
        .spec = kernel->spec,
        .home = home,
        .cwd = arena_dup(kernel->arena, str_from(cwd)),
        .vars = &kernel->vars,
        .stdout_fd = -1,
        .stderr_fd = -1,
    };
    kernel->deadline = must(evtimer_new(launcher->loop, on_deadline, kernel));
    kernel->repeat = must(evtimer_new(launcher->loop, on_repeat, kernel));
    after(kernel->deadline, kernel->spec->start_timeout_ms);
    if (prepare(kernel))
        launch_process(kernel);
    else
        end_kernel(kernel, xstrdup(strerror(errno)));
    return kernel;
}

void kernel_execute(struct kernel *kernel, struct str code, const struct vars *vars)
{
    client_execute(kernel->client, code, vars);
}

void kernel_reseed(struct kernel *kernel)
{
    /* One that is not up yet has still to draw its seeds. */
    if (kernel->client)
        client_reseed(kernel->client);
}

void kernel_hold_output(struct kernel *kernel, bool hold)
{
    output_hold(kernel->outputs[0], hold);
    output_hold(kernel->outputs[1], hold);
}

bool kernel_is_frozen(struct kernel *kernel)
{
    return tree_is_stopped(process_pid(kernel->process));
}
