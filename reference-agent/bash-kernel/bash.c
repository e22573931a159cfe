#include "bash-kernel/bash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/mem.h"
#include "process/output_pipe.h"

#define FOLDER_TEMPLATE "/tmp/cellcheck-bash-XXXXXX"

struct bash {
    const struct bash_callbacks *callbacks;
    void *arg;
    struct process *process;
    struct script script;
    int script_pipe[2], report_writer, code_file;
    struct event *writable;
    struct output_pipe *reports;
    struct evbuffer *report_text;
    char folder[sizeof(FOLDER_TEMPLATE)]; /* empty once bash has opened its script */
    bool exited;
};

/* Bash opens our descriptors by name when it needs them, so a cell can neither close nor inherit them. */
static char *path_of(int fd)
{
    return xasprintf("/proc/%d/fd/%d", getpid(), fd);
}

static void remove_folder(struct bash *bash)
{
    if (bash->folder[0])
        folder_remove(bash->folder);
    bash->folder[0] = '\0';
}

static void on_report_bytes(void *arg, struct str bytes)
{
    struct bash *bash = arg;
    struct step_report report;
    size_t len;

    remove_folder(bash);
    buffer_add(bash->report_text, bytes);
    for (char *text; (text = evbuffer_readln(bash->report_text, &len, EVBUFFER_EOL_NUL)); free(text)) {
        if (!bash->exited && script_parse_report((struct str){ text, len }, &report))
            bash->callbacks->report(bash->arg, &report);
    }
}

static void on_exited(void *arg, const struct process_exit *end)
{
    struct bash *bash = arg;

    bash->exited = true;
    remove_folder(bash);
    bash->callbacks->exited(bash->arg, end);
}

static void on_gone(void *arg)
{
    struct bash *bash = arg;

    bash->callbacks->gone(bash->arg, bash);
}

static void on_writable(UNUSED evutil_socket_t fd, UNUSED short what, void *bash)
{
    bash_flush(bash);
}

/* The script's name is $0 and heads every error message. Starting beside a link called `bash` makes it the
 * same as under `bash -c`. */
static bool link_script(struct bash *bash)
{
    char folder[] = FOLDER_TEMPLATE;

    if (!mkdtemp(folder))
        return false;
    snprintf(bash->folder, sizeof(bash->folder), "%s", folder);

    char *target = path_of(bash->script_pipe[0]), *link = xasprintf("%s/bash", folder);
    bool linked = symlink(target, link) == 0;

    free(target);
    free(link);
    return linked;
}

struct bash *bash_new(struct event_base *loop, const int output[2], const struct bash_callbacks *callbacks,
                      void *arg)
{
    static const struct process_callbacks process_callbacks = { .exited = on_exited, .gone = on_gone };
    struct bash *bash = NEW(struct bash);

    *bash = (struct bash){
        .callbacks = callbacks,
        .arg = arg,
        .script.text = buffer_new(),
        .script_pipe = { -1, -1 },
        .report_writer = -1,
        .code_file = memfd_create("cell", MFD_CLOEXEC),
        .report_text = buffer_new(),
    };
    bash->reports = output_pipe_new(loop, on_report_bytes, bash, &bash->report_writer);
    if (bash->code_file < 0 || !bash->reports || pipe2(bash->script_pipe, O_CLOEXEC) != 0 ||
        !link_script(bash)) {
        int error = errno;

        bash_free(bash);
        errno = error;
        return NULL;
    }
    fcntl(bash->script_pipe[1], F_SETFL, O_NONBLOCK);
    bash->writable = must(event_new(loop, bash->script_pipe[1], EV_WRITE, on_writable, bash));
    bash->script.report_path = path_of(bash->report_writer);
    bash->script.code_path = path_of(bash->code_file);

    struct process_spec spec = {
        .argv = (char *[]){ "bash", "bash", NULL },
        .envp = environ,
        .cwd = bash->folder,
        .stdio = { -1, output[0], output[1] },
    };

    bash->process = process_start(loop, &spec, &process_callbacks, bash);
    return bash;
}

void bash_free(struct bash *bash)
{
    if (!bash)
        return;

    const int fds[] = { bash->script_pipe[0], bash->script_pipe[1], bash->report_writer, bash->code_file };

    process_free(bash->process);
    output_pipe_free(bash->reports);
    if (bash->writable)
        event_free(bash->writable);
    for (size_t i = 0; i < COUNT(fds); i++) {
        if (fds[i] >= 0)
            close(fds[i]);
    }
    remove_folder(bash);
    evbuffer_free(bash->report_text);
    evbuffer_free(bash->script.text);
    free(bash->script.report_path);
    free(bash->script.code_path);
    free(bash);
}

struct script *bash_script(struct bash *bash)
{
    return &bash->script;
}

void bash_flush(struct bash *bash)
{
    evbuffer_write(bash->script.text, bash->script_pipe[1]);
    if (evbuffer_get_length(bash->script.text) > 0)
        event_add(bash->writable, NULL);
}

bool bash_load_cell(struct bash *bash, struct str code, const char *options)
{
    struct evbuffer *cell = buffer_new();

    script_cell(cell, code, options);
    struct str text = buffer_str(cell);
    bool loaded = ftruncate(bash->code_file, (off_t)text.len) == 0 &&
                  pwrite(bash->code_file, text.ptr, text.len, 0) == (ssize_t)text.len;

    evbuffer_free(cell);
    return loaded;
}

static bool pipe_is_empty(int fd)
{
    int held = 1;

    ioctl(fd, FIONREAD, &held);
    return held == 0;
}

bool bash_has_read_all(const struct bash *bash)
{
    return evbuffer_get_length(bash->script.text) == 0 && pipe_is_empty(bash->script_pipe[0]);
}

/* In this order, since a step writes its report before its last line is read. */
bool bash_is_starved(const struct bash *bash)
{
    return bash_has_read_all(bash) && pipe_is_empty(bash->report_writer);
}

struct process *bash_process(const struct bash *bash)
{
    return bash->process;
}
