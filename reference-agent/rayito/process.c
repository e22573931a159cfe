/* ProcessService. */
#include "commands/commands.h"
#include "rayito/dialect.h"
#include "relay/relay.h"

enum { PROCESS_KEEPALIVE_MS = 30 * 1000 };

struct process_feed {
    struct feed feed;
    struct command_stream *stream;
    const struct deadline *deadline;
};

static void encode_end(const struct command_event *event, Rayito__ProcessEvent message, struct evbuffer *out)
{
    static const struct {
        const char *status, *error_code, *error_text;
    } shapes[] = {
        [COMMAND_EXITED] = { "exited", NULL, NULL },
        [COMMAND_SIGNALED] = { "signaled", NULL, NULL },
        [COMMAND_TIMED_OUT] = { "timeout", "deadline_exceeded", "the command exceeded its timeout" },
        [COMMAND_SUSPENDING] = { "suspending", "suspending", "the sandbox is suspending; connect again" },
        [COMMAND_TRUNCATED] = { "output_truncated", "output_truncated", "this stream fell too far behind" },
        [COMMAND_TERMINATING] = { "sandbox_timeout", "sandbox_timeout", "the sandbox's deadline has passed" },
    };
    Rayito__EndEvent end = RAYITO__END_EVENT__INIT;
    Rayito__StreamError error = RAYITO__STREAM_ERROR__INIT;

    error.code = pb_bytes(str_from(shapes[event->end].error_code));
    error.message = pb_bytes(str_from(shapes[event->end].error_text));
    end.status = pb_bytes(str_from(shapes[event->end].status));
    end.exited = error.code.len == 0;
    end.error = end.exited ? NULL : &error;
    end.exit_code = event->exit_code;
    end.signal = event->signal;
    if (event->signal != 0)
        end.has_signal_case = RAYITO__END_EVENT__HAS_SIGNAL_SIGNAL;
    message.event_case = RAYITO__PROCESS_EVENT__EVENT_END;
    message.end = &end;
    pb_encode(out, &message.base);
}

static void encode(const struct command_event *event, struct evbuffer *out)
{
    Rayito__ProcessEvent message = RAYITO__PROCESS_EVENT__INIT;
    Rayito__StartEvent start = RAYITO__START_EVENT__INIT;
    Rayito__DataEvent data = RAYITO__DATA_EVENT__INIT;

    if (event->kind == COMMAND_END) {
        encode_end(event, message, out);
        return;
    }
    if (event->kind == COMMAND_STARTED) {
        start.pid = (uint32_t)event->pid;
        message.event_case = RAYITO__PROCESS_EVENT__EVENT_START;
        message.start = &start;
    } else {
        data.output_case =
            event->kind == COMMAND_STDOUT ? RAYITO__DATA_EVENT__OUTPUT_OUT : RAYITO__DATA_EVENT__OUTPUT_ERR;
        data.out = pb_bytes(event->bytes); /* one union with `err` */
        data.seq = event->seq;
        message.event_case = RAYITO__PROCESS_EVENT__EVENT_DATA;
        message.data = &data;
    }
    pb_encode(out, &message.base);
}

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    const struct process_feed *process = CONTAINER_OF(feed, struct process_feed, feed);
    const struct command_event *event = command_stream_next(process->stream);

    if (!event)
        return FEED_EMPTY;
    if (event->kind == COMMAND_REFUSED) {
        finish_refused(outlet, event->refusal.kind, event->refusal.message);
    } else if (event->kind == COMMAND_END && event->end == COMMAND_TERMINATING &&
               !process->deadline->expired) {
        finish_status(outlet, GRPC_UNAVAILABLE, refusal_message(REFUSED_TERMINATING));
    } else {
        encode(event, scratch);
        outlet->send(outlet, scratch);
        if (event->kind != COMMAND_END)
            return FEED_WROTE;
        finish_status(outlet, GRPC_OK, "");
    }
    return FEED_FINISHED;
}

static void keepalive(UNUSED struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    Rayito__ProcessEvent message = RAYITO__PROCESS_EVENT__INIT;
    Rayito__Empty empty = RAYITO__EMPTY__INIT;

    message.event_case = RAYITO__PROCESS_EVENT__EVENT_KEEPALIVE;
    message.keepalive = &empty;
    pb_encode(scratch, &message.base);
    outlet->send(outlet, scratch);
}

static void close_feed(struct feed *feed, UNUSED bool hang_up)
{
    struct process_feed *process = CONTAINER_OF(feed, struct process_feed, feed);

    command_stream_close(process->stream);
    free(process);
}

/* The caller sets the stream before it returns to the loop. */
static struct process_feed *feed_new(const struct call *call, struct relay **relay)
{
    struct process_feed *process = NEW(struct process_feed);

    process->feed = (struct feed){ step, keepalive, close_feed, PROCESS_KEEPALIVE_MS };
    process->deadline = &call->rayito->deadline;
    *relay = relay_start(call->rayito->agent->loop, &process->feed, call->outlet);
    return process;
}

static void start(const struct call *call, const Rayito__StartRequest *request, const struct vars *vars)
{
    const Rayito__ProcessConfig *config = request->process;
    struct vars environment = sandbox_environment(call->tenant->sandbox);
    struct str *arguments = arena_alloc(call->arena, config->n_args + 1, sizeof(*arguments));
    struct command_request command = {
        .program = pb_str(config->cmd),
        .arguments = arguments,
        .argument_count = config->n_args,
        .environment = &environment,
        .cwd = config->cwd.len > 0 ? pb_str(config->cwd) : str_from(sandbox_workdir(call->tenant->sandbox)),
        .timeout_ms = request->timeout_ms,
        .cpu_seconds = call->rayito->payload.cpu_seconds,
        .kill_tree = request->kill_tree,
        .open_stdin = request->open_stdin,
        .own_vars = vars,
        .tag = pb_str(request->tag),
    };
    struct relay *relay;
    struct process_feed *process = feed_new(call, &relay);

    for (size_t i = 0; i < config->n_args; i++)
        arguments[i] = pb_str(config->args[i]);
    vars_merge(&environment, vars);
    process->stream = commands_start(call->tenant->commands, &command, relay_wake, relay);
    vars_clear(&environment);
}

void serve_start(const struct call *call)
{
    const Rayito__StartRequest *request = call->request;
    struct vars vars = { 0 };

    if (!admit_user(call->outlet, request->user))
        return;
    if (!request->process)
        finish_status(call->outlet, GRPC_INVALID_ARGUMENT, "process is missing");
    else if (!decode_vars(request->process->envs, request->process->n_envs, &vars))
        finish_status(call->outlet, GRPC_INVALID_ARGUMENT, refusal_message(REFUSED_BAD_VARS));
    else
        start(call, request, &vars);
    vars_clear(&vars);
}

void serve_connect(const struct call *call)
{
    const Rayito__ConnectRequest *request = call->request;
    struct relay *relay;
    struct process_feed *process = feed_new(call, &relay);

    process->stream =
        commands_connect(call->tenant->commands, request->pid, request->from_seq, relay_wake, relay);
}

static void acknowledge(void *outlet, struct command_refusal refusal)
{
    Rayito__Empty empty = RAYITO__EMPTY__INIT;

    if (refusal.kind != KIND_NONE)
        finish_refused(outlet, refusal.kind, refusal.message);
    else
        finish_with(outlet, &empty.base);
}

void serve_send_signal(const struct call *call)
{
    const Rayito__SendSignalRequest *request = call->request;

    acknowledge(call->outlet, commands_signal(call->tenant->commands, request->pid, request->signal));
}

void serve_send_input(const struct call *call)
{
    const Rayito__SendInputRequest *request = call->request;
    struct str data = pb_str(request->data);

    commands_send_input(call->tenant->commands, request->pid, &data, acknowledge, call->outlet);
}

void serve_close_stdin(const struct call *call)
{
    const Rayito__CloseStdinRequest *request = call->request;

    commands_send_input(call->tenant->commands, request->pid, NULL, acknowledge, call->outlet);
}

static Rayito__ProcessInfo *encode_info(struct arena *arena, const struct command_info *command)
{
    Rayito__ProcessInfo *info = ARENA_NEW(arena, Rayito__ProcessInfo);
    Rayito__ProcessConfig *config = ARENA_NEW(arena, Rayito__ProcessConfig);

    rayito__process_config__init(config);
    config->cmd = pb_bytes(command->program);
    config->has_cwd_case = RAYITO__PROCESS_CONFIG__HAS_CWD_CWD;
    config->cwd = pb_bytes(command->cwd);
    config->n_args = command->argument_count;
    config->args = pb_bytes_array(arena, command->arguments, command->argument_count);
    config->envs = arena_alloc(arena, command->own_vars.count + 1, sizeof(*config->envs));
    for (const struct var *var = command->own_vars.items; config->n_envs < command->own_vars.count; var++)
        config->envs[config->n_envs++] = pb_entry(arena, str_from(var->name), str_from(var->value));
    rayito__process_info__init(info);
    info->pid = (uint32_t)command->pid;
    info->config = config;
    info->kind = RAYITO__PROCESS_KIND__PROCESS;
    info->tag = pb_bytes(command->tag);
    if (command->tag.len > 0)
        info->has_tag_case = RAYITO__PROCESS_INFO__HAS_TAG_TAG;
    return info;
}

void serve_list_processes(const struct call *call)
{
    const struct command_info *commands[COMMANDS_MAX_RUNNING];
    Rayito__ProcessInfo *infos[COMMANDS_MAX_RUNNING];
    Rayito__ListResponse response = RAYITO__LIST_RESPONSE__INIT;

    response.processes = infos;
    response.n_processes = commands_list(call->tenant->commands, commands);
    for (size_t i = 0; i < response.n_processes; i++)
        infos[i] = encode_info(call->arena, commands[i]);
    finish_with(call->outlet, &response.base);
}
