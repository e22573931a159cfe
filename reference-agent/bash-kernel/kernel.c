#include "bash-kernel/kernel.h"

#include <err.h>
#include <signal.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <zmq.h>

#include "bash-kernel/shell.h"
#include "bash-kernel/streams.h"
#include "common/log.h"
#include "jupyter/message.h"
#include "jupyter/socket.h"

struct request {
    STAILQ_ENTRY(request) link;
    struct jupyter_message *message;
    json_t *content; /* NULL if it is not JSON */
    bool aborted;
};

struct kernel {
    struct event_base *loop;
    void *zmq;
    struct jupyter_session session;
    struct jupyter_socket *sockets[JUPYTER_CHANNELS];
    struct event *interrupts; /* on a signalfd for SIGINT */
    struct shell *shell;
    struct streams *streams;      /* NULL with direct output */
    STAILQ_HEAD(, request) queue; /* of the shell channel */
    struct request *running;
    bool serving;
    json_int_t count;
};

/* Requests whose answer never varies. */
static const struct {
    const char *request, *reply, *content;
} fixed_answers[] = {
    { "kernel_info_request", "kernel_info_reply",
      "{\"status\":\"ok\",\"protocol_version\":\"" JUPYTER_PROTOCOL_VERSION "\","
      "\"implementation\":\"cellcheck-bash-kernel\",\"implementation_version\":\"" CELLCHECK_VERSION "\","
      "\"banner\":\"bash\",\"language_info\":{\"name\":\"bash\",\"version\":\"\",\"mimetype\":\"text/x-sh\","
      "\"file_extension\":\".sh\",\"codemirror_mode\":\"shell\"}}" },
    { "is_complete_request", "is_complete_reply", "{\"status\":\"unknown\"}" },
    { "complete_request", "complete_reply",
      "{\"status\":\"ok\",\"matches\":[],\"cursor_start\":0,\"cursor_end\":0,\"metadata\":{}}" },
    { "inspect_request", "inspect_reply", "{\"status\":\"ok\",\"found\":false,\"data\":{},\"metadata\":{}}" },
    { "history_request", "history_reply", "{\"status\":\"ok\",\"history\":[]}" },
    { "comm_info_request", "comm_info_reply", "{\"status\":\"ok\",\"comms\":{}}" },
};

static void send_on(struct kernel *kernel, enum jupyter_channel channel, const struct request *request,
                    const char *type, json_t *content)
{
    struct jupyter_draft draft = {
        .type = type,
        .content = must(content),
        .parent = request ? request->message : NULL,
        .route = request && channel != JUPYTER_IOPUB ? request->message->route : NULL,
    };

    jupyter_socket_send(kernel->sockets[channel], jupyter_build(&kernel->session, draft, NULL));
}

static void publish_status(struct kernel *kernel, const struct request *request, const char *state)
{
    send_on(kernel, JUPYTER_IOPUB, request, "status", json_pack("{ss}", "execution_state", state));
}

static bool flag(const struct request *request, const char *name, bool absent)
{
    const json_t *value = json_object_get(request->content, name);

    return json_is_boolean(value) ? json_is_true(value) : absent;
}

static void free_request(struct request *request)
{
    jupyter_message_free(request->message);
    json_decref(request->content);
    free(request);
}

static void end_request(struct kernel *kernel, struct request *request)
{
    publish_status(kernel, request, "idle");
    free_request(request);
}

/* What background jobs write between cells goes nowhere. */
static void publish_stream(void *arg, const char *name, struct str text)
{
    struct kernel *kernel = arg;

    if (kernel->running && !flag(kernel->running, "silent", false))
        send_on(kernel, JUPYTER_IOPUB, kernel->running, "stream",
                json_pack("{ss so}", "name", name, "text", json_text(text)));
}

static void on_notice(void *arg, const char *line)
{
    struct kernel *kernel = arg;

    streams_flush(kernel->streams);
    if (kernel->streams)
        publish_stream(kernel, "stderr", str_from(line));
    else
        fputs(line, stderr);
}

/* A failure has bash_kernel's shape: no name, the status as the value, no traceback. */
static json_t *fail_cell(struct kernel *kernel, int status)
{
    json_t *error = json_pack("{ss so s[]}", "ename", "", "evalue", json_sprintf("%d", status), "traceback");
    struct request *queued;

    if (!flag(kernel->running, "silent", false)) {
        send_on(kernel, JUPYTER_IOPUB, kernel->running, "error", json_incref(error));
        STAILQ_FOREACH(queued, &kernel->queue, link)
            queued->aborted |= flag(kernel->running, "stop_on_error", true);
    }
    json_object_set_new(error, "status", json_string("error"));
    return error;
}

static void serve_queue(struct kernel *kernel);

static void on_done(void *arg, int status)
{
    struct kernel *kernel = arg;

    streams_flush(kernel->streams);
    json_t *reply = status ? fail_cell(kernel, status)
                           : json_pack("{ss s[] s{}}", "status", "ok", "payload", "user_expressions");

    json_object_set_new(reply, "execution_count", json_integer(kernel->count));
    send_on(kernel, JUPYTER_SHELL, kernel->running, "execute_reply", reply);
    end_request(kernel, kernel->running);
    kernel->running = NULL;
    serve_queue(kernel);
}

static bool read_vars(struct str metadata_text, struct vars *vars)
{
    json_t *metadata = json_parse(metadata_text, NULL), *value;
    const char *name;
    bool valid = metadata != NULL;

    json_object_foreach(json_object_get(metadata, "cellcheck_env"), name, value)
        valid = valid && json_is_string(value) && vars_add(vars, str_from(name), json_str(value));
    json_decref(metadata);
    return valid;
}

static bool take_interrupt(const struct kernel *kernel)
{
    struct signalfd_siginfo info;

    return read(event_get_fd(kernel->interrupts), &info, sizeof(info)) > 0;
}

static void on_interrupt(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct kernel *kernel = arg;

    if (take_interrupt(kernel))
        shell_interrupt(kernel->shell);
}

static void watch_interrupts(struct kernel *kernel)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigprocmask(SIG_BLOCK, &set, NULL);
    int fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);

    if (fd < 0)
        err(1, "cannot watch for interrupts");
    kernel->interrupts = must(event_new(kernel->loop, fd, EV_READ | EV_PERSIST, on_interrupt, kernel));
    event_add(kernel->interrupts, NULL);
}

static void execute(struct kernel *kernel, struct request *request)
{
    json_t *code = json_object_get(request->content, "code");
    bool silent = flag(request, "silent", false);
    struct vars vars = { 0 };

    take_interrupt(kernel); /* one that is pending was meant for an earlier cell */
    streams_flush(kernel->streams);
    kernel->running = request;
    kernel->count += !silent && flag(request, "store_history", true);
    if (!json_is_string(code) || !read_vars(request->message->metadata, &vars)) {
        on_notice(kernel,
                  "bash: the request's code or cellcheck_env is malformed, so the cell was not run\n");
        on_done(kernel, 2);
    } else {
        if (!silent)
            send_on(kernel, JUPYTER_IOPUB, request, "execute_input",
                    json_pack("{sO sI}", "code", code, "execution_count", kernel->count));
        shell_run(kernel->shell, json_str(code), &vars);
    }
    vars_clear(&vars);
}

/* The protocol has an unknown request ignored. */
static void answer_at_once(struct kernel *kernel, enum jupyter_channel channel, struct request *request)
{
    const char *type = request->message->type;

    if (strcmp(type, "interrupt_request") == 0) {
        send_on(kernel, channel, request, "interrupt_reply", json_pack("{ss}", "status", "ok"));
        shell_interrupt(kernel->shell);
    } else if (strcmp(type, "shutdown_request") == 0) {
        send_on(kernel, channel, request, "shutdown_reply",
                json_pack("{ss sb}", "status", "ok", "restart", flag(request, "restart", false)));
        event_base_loopbreak(kernel->loop);
    } else if (strcmp(type, "execute_request") == 0) {
        send_on(kernel, channel, request, "execute_reply",
                json_pack("{ss sI}", "status", "aborted", "execution_count", kernel->count));
    }
    for (size_t i = 0; i < COUNT(fixed_answers); i++) {
        if (strcmp(type, fixed_answers[i].request) == 0)
            send_on(kernel, channel, request, fixed_answers[i].reply,
                    json_parse(str_from(fixed_answers[i].content), NULL));
    }
    end_request(kernel, request);
}

static void serve_queue(struct kernel *kernel)
{
    if (kernel->serving)
        return;
    kernel->serving = true;
    for (struct request *request; !kernel->running && (request = STAILQ_FIRST(&kernel->queue));) {
        STAILQ_REMOVE_HEAD(&kernel->queue, link);
        publish_status(kernel, request, "busy");
        if (strcmp(request->message->type, "execute_request") == 0 && !request->aborted)
            execute(kernel, request);
        else
            answer_at_once(kernel, JUPYTER_SHELL, request);
    }
    kernel->serving = false;
}

static struct request *parse_request(const struct kernel *kernel, struct frames *frames)
{
    const char *why;
    struct jupyter_message *message = jupyter_parse(frames, kernel->session.key, &why);

    if (!message) {
        if (kernel->streams) /* otherwise stderr is a cell's */
            log_line("ignored a message: %s", why);
        return NULL;
    }
    struct request *request = NEW(struct request);

    request->message = message;
    request->content = json_parse(message->content, NULL);
    return request;
}

static void on_shell(void *arg, struct frames *frames)
{
    struct kernel *kernel = arg;
    struct request *request = parse_request(kernel, frames);

    if (request) {
        STAILQ_INSERT_TAIL(&kernel->queue, request, link);
        serve_queue(kernel);
    }
}

static void on_control(void *kernel, struct frames *frames)
{
    struct request *request = parse_request(kernel, frames);

    if (request) {
        publish_status(kernel, request, "busy");
        answer_at_once(kernel, JUPYTER_CONTROL, request);
    }
}

/* The welcome tells a client at once that its subscription has arrived. */
static void on_subscription(void *kernel, struct frames *frames)
{
    if (str_is(frames_at(frames, 0), "\1"))
        send_on(kernel, JUPYTER_IOPUB, NULL, "iopub_welcome", json_pack("{ss}", "subscription", ""));
    frames_free(frames);
}

static void on_heartbeat(void *kernel, struct frames *frames)
{
    jupyter_socket_send(((struct kernel *)kernel)->sockets[JUPYTER_HEARTBEAT], frames);
}

static void on_stdin(UNUSED void *kernel, struct frames *frames)
{
    frames_free(frames);
}

struct kernel *kernel_new(struct event_base *loop, const struct jupyter_connection *connection,
                          bool direct_output)
{
    static const struct shell_callbacks callbacks = { on_notice, on_done };
    static jupyter_receiver *const receivers[JUPYTER_CHANNELS] = {
        [JUPYTER_SHELL] = on_shell,     [JUPYTER_IOPUB] = on_subscription,  [JUPYTER_STDIN] = on_stdin,
        [JUPYTER_CONTROL] = on_control, [JUPYTER_HEARTBEAT] = on_heartbeat,
    };
    struct kernel *kernel = NEW(struct kernel);
    int output[2] = { STDOUT_FILENO, STDERR_FILENO };

    *kernel = (struct kernel){ .loop = loop, .zmq = must(zmq_ctx_new()) };
    STAILQ_INIT(&kernel->queue);
    watch_interrupts(kernel);
    jupyter_session_init(&kernel->session, connection->key);
    for (int channel = 0; channel < JUPYTER_CHANNELS; channel++) {
        kernel->sockets[channel] =
            jupyter_socket_bind(loop, kernel->zmq, connection, channel, receivers[channel], kernel);
        if (!kernel->sockets[channel])
            err(1, "cannot listen on %s", jupyter_connection_endpoint(connection, channel));
    }
    if (!direct_output)
        kernel->streams = streams_new(loop, publish_stream, kernel, output);
    kernel->shell = shell_new(loop, output, &callbacks, kernel);
    /* No one hears this yet, but it loads the signing code while bash starts and the client connects. */
    publish_status(kernel, NULL, "starting");
    return kernel;
}

void kernel_free(struct kernel *kernel)
{
    int interrupts = event_get_fd(kernel->interrupts);

    event_free(kernel->interrupts);
    close(interrupts);
    shell_free(kernel->shell);
    streams_free(kernel->streams);
    if (kernel->running)
        STAILQ_INSERT_HEAD(&kernel->queue, kernel->running, link);
    for (struct request *request; (request = STAILQ_FIRST(&kernel->queue)); free_request(request))
        STAILQ_REMOVE_HEAD(&kernel->queue, link);
    for (int channel = 0; channel < JUPYTER_CHANNELS; channel++)
        jupyter_socket_free(kernel->sockets[channel]);
    zmq_ctx_term(kernel->zmq);
    free(kernel);
}
