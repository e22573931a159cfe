#include "target/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "match/show.h"
#include "target/interrupt.h"

enum { GRACE_MS = 10000, MAX_LINE_BYTES = 1 << 20, SHOWN_BYTES = 3000, CANNOT_RUN = 127 };

struct child {
    const struct command *command; /* until it has started */
    char **environment;
    pid_t pid;
    int cause; /* errno, if pid is -1 */
    int out, err;
    off_t read_to; /* in `out`: the start of the first line not yet seen */
    atomic_int status;
    bool stopped;
    struct latch *started, *exited;
    pthread_t keeper;
};

static char **merge_environment(const char *const *variables)
{
    char **merged = NULL;
    size_t count = 0;

    for (size_t i = 0; variables[i]; i++)
        PUSH(merged, count) = (char *)variables[i];
    for (char **own = environ; *own; own++) {
        bool replaced = false;

        for (size_t i = 0; variables[i]; i++)
            replaced |= strncmp(*own, variables[i], strcspn(variables[i], "=") + 1) == 0;
        if (!replaced)
            PUSH(merged, count) = *own;
    }
    PUSH(merged, count) = NULL;
    return merged;
}

static void become_command(const struct child *child, pid_t parent)
{
    const struct command *command = child->command;

    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(child->out, STDOUT_FILENO);
    dup2(child->err, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    if (getppid() == parent && (!command->folder || chdir(command->folder) == 0))
        execvpe(command->argv[0], (char *const *)command->argv, child->environment);

    const char *parts[] = { command->argv[0], ": ", strerrordesc_np(errno), "\n" };

    for (size_t i = 0; i < COUNT(parts) && write(STDERR_FILENO, parts[i], strlen(parts[i])) >= 0; i++)
        continue;
    _exit(CANNOT_RUN);
}

/* The death signal comes when the thread that forked ends, so each child has a thread that outlives it.
 * The child stays a zombie until child_stop(), so that its group's number cannot be used again before. */
static void *keep(void *arg)
{
    struct child *child = arg;
    pid_t parent = getpid(), pid = fork();
    siginfo_t info = { 0 };

    if (pid == 0)
        become_command(child, parent);
    child->pid = pid;
    child->cause = errno;
    latch_set(child->started);
    while (pid > 0 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    child->status = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
    latch_set(child->exited);
    return NULL;
}

static int nameless_file(const char *folder)
{
    char *path = xasprintf("%s/output-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC | O_APPEND);

    if (fd >= 0)
        unlink(path);
    free(path);
    return fd;
}

struct child *child_start(const struct command *command)
{
    struct child *child = NEW(struct child);

    *child = (struct child){
        .command = command,
        .environment = merge_environment(command->variables),
        .out = nameless_file(command->scratch),
        .err = nameless_file(command->scratch),
        .status = -1,
        .started = latch_new(),
        .exited = latch_new(),
    };
    int cause = child->out < 0 || child->err < 0 ? errno : pthread_create(&child->keeper, NULL, keep, child);

    child->stopped = cause != 0;
    if (cause == 0) {
        latch_wait(child->started, NULL, UINT32_MAX);
        if (child->pid > 0)
            return child;
        cause = child->cause;
    }
    child_free(child);
    errno = cause;
    return NULL;
}

pid_t child_pid(const struct child *child)
{
    return child->pid;
}

const struct latch *child_exit_latch(const struct child *child)
{
    return child->exited;
}

int child_status(const struct child *child)
{
    return child->status;
}

const char *child_json_line(struct child *child, struct arena *arena)
{
    char *bytes = xmalloc(MAX_LINE_BYTES);
    const char *found = NULL;
    ssize_t len = MAX_LINE_BYTES;

    for (off_t from = -1; !found && len == MAX_LINE_BYTES && from != child->read_to;) {
        bool ended = child->status >= 0;

        from = child->read_to;
        len = pread(child->out, bytes, MAX_LINE_BYTES, from);
        for (ssize_t start = 0; !found && start < len;) {
            const char *end = memchr(bytes + start, '\n', (size_t)(len - start));

            if (!end && (!ended || len == MAX_LINE_BYTES))
                break;
            size_t line_len = (size_t)((end ? end : bytes + len) - (bytes + start));

            if (bytes[start] == '{')
                found = arena_dup(arena, (struct str){ bytes + start, line_len });
            start += (ssize_t)line_len + 1;
            child->read_to = from + start;
        }
    }
    free(bytes);
    return found;
}

void child_show_stderr(const struct child *child)
{
    struct stat file = { 0 };
    char bytes[SHOWN_BYTES];

    fstat(child->err, &file);
    ssize_t len =
        pread(child->err, bytes, sizeof(bytes), file.st_size > SHOWN_BYTES ? file.st_size - SHOWN_BYTES : 0);
    struct str text = str_trim((struct str){ bytes, len > 0 ? (size_t)len : 0 });
    struct arena *arena = arena_new();

    if (text.len > 0)
        fprintf(stderr, "%s\n", show_plain(arena, text));
    arena_free(arena);
}

static void signal_group(const struct child *child, int number)
{
    /* Just after the fork there is no group yet. */
    if (kill(-child->pid, number) != 0)
        kill(child->pid, number);
}

int child_stop(struct child *child)
{
    if (child->stopped)
        return child->status;
    child->stopped = true;
    if (child->pid > 0) {
        signal_group(child, SIGTERM);
        latch_wait(child->exited, NULL, GRACE_MS);
        signal_group(child, SIGKILL);
    }
    pthread_join(child->keeper, NULL);
    if (child->pid > 0)
        waitpid(child->pid, NULL, 0);
    return child->status;
}

void child_free(struct child *child)
{
    if (!child)
        return;
    child_stop(child);
    if (child->out >= 0)
        close(child->out);
    if (child->err >= 0)
        close(child->err);
    latch_free(child->started);
    latch_free(child->exited);
    free(child->environment);
    free(child);
}
