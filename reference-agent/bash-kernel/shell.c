#include "bash-kernel/shell.h"

#include <err.h>
#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bash-kernel/bash.h"
#include "bash-kernel/interrupt.h"
#include "common/clock.h"
#include "common/mem.h"

enum { WATCH_MS = 100, UNWIND_LIMIT_MS = 3000 };
enum { STATUS_MISUSE = 2, STATUS_NO_SHELL = 127, STATUS_INTERRUPTED = 128 + SIGINT };

#define LOST "; its state was lost (variables, functions, options and working directory)"

struct cell {
    char *code; /* NULL if there is no cell */
    struct vars vars;
    char *saved; /* restores the variables; NULL until they are set */
    struct interrupt interrupt;
    int status;
    bool interrupted, reported, asked_again;
};

struct shell {
    struct event_base *loop;
    const struct shell_callbacks *callbacks;
    void *arg;
    int output[2];
    char *cwd;
    struct bash *bash;     /* NULL from its end until the next cell */
    struct bash **retired; /* ended, but with background jobs that live on */
    size_t retired_count;
    enum step step; /* whose report is awaited */
    char *options;  /* $- as the last cell left it */
    const char *why_killed;
    bool died_idle;
    struct cell cell;
    struct event *timer;
};

static void PRINTF(2, 3) notice(struct shell *shell, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = xvasprintf(format, args), *line = xasprintf("bash: %s\n", text);

    va_end(args);
    shell->callbacks->notice(shell->arg, line);
    free(line);
    free(text);
}

static void clear_cell(struct cell *cell)
{
    free(cell->code);
    free(cell->saved);
    vars_clear(&cell->vars);
    *cell = (struct cell){ 0 };
}

static void finish(struct shell *shell, int status)
{
    shell->step = STEP_NONE;
    evtimer_del(shell->timer);
    clear_cell(&shell->cell);
    shell->callbacks->done(shell->arg, status);
}

static void wake_in(struct shell *shell, uint64_t ms)
{
    struct timeval delay = clock_timeval(ms);

    evtimer_add(shell->timer, &delay);
}

static void await(struct shell *shell, enum step step)
{
    shell->step = step;
    bash_flush(shell->bash);
    wake_in(shell, WATCH_MS);
}

/* The cell ends when the shell has. */
static void kill_shell(struct shell *shell, const char *why)
{
    shell->why_killed = why;
    shell->step = STEP_NONE;
    evtimer_del(shell->timer);
    process_kill(bash_process(shell->bash));
}

static void set_options(struct shell *shell, struct str options)
{
    free(shell->options);
    shell->options = str_dup(options);
}

static void leave(struct shell *shell)
{
    struct cell *cell = &shell->cell;
    bool shaken = cell->interrupted || cell->status == STATUS_INTERRUPTED || cell->status == STATUS_MISUSE;

    if (!cell->saved && !shaken) {
        finish(shell, cell->status);
        return;
    }
    if (shaken)
        script_repair(bash_script(shell->bash));
    script_leave(bash_script(shell->bash), cell->saved ? &cell->vars : NULL, cell->saved, shell->options);
    await(shell, STEP_LEAVE);
}

/* Takes the cell to its next step, up to STEP_RUN. */
static void advance(struct shell *shell)
{
    struct cell *cell = &shell->cell;

    if (cell->interrupted) {
        cell->status = STATUS_INTERRUPTED;
        leave(shell);
    } else if (cell->vars.count > 0 && !cell->saved) {
        script_enter(bash_script(shell->bash), &cell->vars);
        await(shell, STEP_ENTER);
    } else if (bash_load_cell(shell->bash, str_from(cell->code), shell->options)) {
        cell->interrupt.mark = tree_mark_now();
        script_run(bash_script(shell->bash));
        await(shell, STEP_RUN);
    } else {
        notice(shell, "cannot pass the cell to the shell: %s", strerror(errno));
        cell->status = STATUS_MISUSE;
        leave(shell);
    }
}

static void press_interrupt(struct shell *shell)
{
    struct cell *cell = &shell->cell;
    /* The trap also reports if it runs before the shell has reached the cell. */
    bool unwound = cell->reported && bash_has_read_all(shell->bash);

    if (interrupt_pass(&cell->interrupt, bash_process(shell->bash), unwound, clock_monotonic_ms()))
        leave(shell);
    else
        wake_in(shell, cell->interrupt.pause_ms);
}

static void on_cell_report(struct shell *shell, const struct step_report *report)
{
    struct cell *cell = &shell->cell;

    if (cell->reported)
        return;
    cell->reported = true;
    cell->status = report->status;
    set_options(shell, report->options);
    if (cell->interrupted)
        press_interrupt(shell);
    else
        leave(shell);
}

static void on_report(void *arg, const struct step_report *report)
{
    struct shell *shell = arg;
    struct cell *cell = &shell->cell;

    if (report->step != shell->step)
        return;
    if (report->step == STEP_OPEN) {
        shell->step = STEP_NONE;
        set_options(shell, report->options);
        evtimer_del(shell->timer);
        if (cell->code)
            advance(shell);
    } else if (report->step == STEP_ENTER && report->status != 0) {
        notice(shell, "a variable of this call is read-only in the shell, so the cell was not run");
        finish(shell, STATUS_MISUSE);
    } else if (report->step == STEP_ENTER) {
        cell->saved = str_dup(report->saved);
        advance(shell);
    } else if (report->step == STEP_RUN) {
        on_cell_report(shell, report);
    } else if (report->step == STEP_LEAVE && report->status != 0) {
        kill_shell(shell, "was replaced, because the cell made a variable of this call read-only");
    } else if (report->step == STEP_LEAVE) {
        finish(shell, cell->status);
    }
}

static void on_timer(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct shell *shell = arg;
    struct cell *cell = &shell->cell;
    uint64_t began_ms = cell->interrupt.began_ms;

    if (began_ms && clock_monotonic_ms() - began_ms > UNWIND_LIMIT_MS) {
        kill_shell(shell, "was replaced, because it ignored the interrupt");
    } else if (began_ms && shell->step == STEP_RUN) {
        press_interrupt(shell);
    } else if (!bash_is_starved(shell->bash)) {
        wake_in(shell, WATCH_MS);
    } else if (shell->step == STEP_RUN && !cell->asked_again) {
        cell->asked_again = true;
        script_report_run(bash_script(shell->bash));
        await(shell, STEP_RUN);
    } else {
        kill_shell(shell, "was replaced, because it no longer ran commands");
    }
}

static void on_exited(void *arg, const struct process_exit *end)
{
    struct shell *shell = arg;
    struct cell *cell = &shell->cell;
    const char *why = shell->why_killed;
    int status = WIFSIGNALED(end->status) ? 128 + WTERMSIG(end->status) : WEXITSTATUS(end->status);

    /* Only whatever supervises the kernel can still find the shell's jobs. */
    if (end->unsupervised)
        errx(1, "the shell's parent was killed");
    PUSH(shell->retired, shell->retired_count) = shell->bash;
    if (cell->interrupted)
        process_kill(bash_process(shell->bash));
    shell->bash = NULL;
    shell->why_killed = NULL;
    shell->step = STEP_NONE;
    evtimer_del(shell->timer);
    if (!cell->code) {
        shell->died_idle = !end->failure;
    } else if (end->failure) {
        notice(shell, "cannot start the shell: %s", strerror(end->error));
        finish(shell, STATUS_NO_SHELL);
    } else {
        notice(shell, "the shell %s" LOST, why ? why : "has exited");
        finish(shell, cell->interrupted ? STATUS_INTERRUPTED : why && cell->reported ? cell->status : status);
    }
}

static void on_gone(void *arg, struct bash *bash)
{
    struct shell *shell = arg;

    for (size_t i = 0; i < shell->retired_count; i++) {
        if (shell->retired[i] == bash)
            shell->retired[i] = shell->retired[--shell->retired_count];
    }
    bash_free(bash);
}

static bool open_bash(struct shell *shell)
{
    static const struct bash_callbacks callbacks = { on_report, on_exited, on_gone };

    shell->bash = bash_new(shell->loop, shell->output, &callbacks, shell);
    if (!shell->bash)
        return false;
    script_open(bash_script(shell->bash), shell->cwd ? shell->cwd : "/", getenv("OLDPWD"));
    await(shell, STEP_OPEN);
    return true;
}

struct shell *shell_new(struct event_base *loop, const int output[2], const struct shell_callbacks *callbacks,
                        void *arg)
{
    struct shell *shell = NEW(struct shell);

    *shell = (struct shell){
        .loop = loop,
        .callbacks = callbacks,
        .arg = arg,
        .output = { output[0], output[1] },
        .cwd = get_current_dir_name(),
        .timer = must(evtimer_new(loop, on_timer, shell)),
    };
    open_bash(shell); /* the first cell tries again, and reports a failure */
    return shell;
}

void shell_free(struct shell *shell)
{
    bash_free(shell->bash);
    for (size_t i = 0; i < shell->retired_count; i++)
        bash_free(shell->retired[i]);
    clear_cell(&shell->cell);
    event_free(shell->timer);
    free(shell->retired);
    free(shell->options);
    free(shell->cwd);
    free(shell);
}

static bool can_run(struct shell *shell, struct str code, const struct vars *vars)
{
    if (str_has_nul(code)) {
        notice(shell, "the cell holds a NUL byte, which bash cannot read, so it was not run");
        return false;
    }
    for (size_t i = 0; i < vars->count; i++) {
        if (!script_can_name(vars->items[i].name)) {
            notice(shell, "`%s' is not a valid variable name, so the cell was not run", vars->items[i].name);
            return false;
        }
    }
    return true;
}

void shell_run(struct shell *shell, struct str code, const struct vars *vars)
{
    if (!can_run(shell, code, vars)) {
        shell->callbacks->done(shell->arg, STATUS_MISUSE);
        return;
    }
    if (shell->died_idle)
        notice(shell, "the shell ended after the last cell" LOST);
    shell->died_idle = false;
    shell->cell.code = str_dup(code);
    vars_merge(&shell->cell.vars, vars);
    if (!shell->bash && !open_bash(shell)) {
        notice(shell, "cannot start the shell: %s", strerror(errno));
        finish(shell, STATUS_NO_SHELL);
    } else if (shell->step == STEP_NONE && !shell->why_killed) {
        advance(shell);
    }
}

void shell_interrupt(struct shell *shell)
{
    if (!shell->cell.code || shell->cell.interrupted)
        return;
    shell->cell.interrupted = true;
    if (shell->step == STEP_RUN)
        press_interrupt(shell);
}
