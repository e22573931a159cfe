/* The methods of envd's process.Process that answer once: List, SendSignal, SendInput and CloseStdin. */
#include <signal.h>

#include "common/bytes.h"
#include "common/grpc/message.h"
#include "e2b/rpc.h"
#include "reference-agent/e2b/process.pb-c.h"
#include "relay/status.h"

uint32_t selected_pid(const struct tenant *tenant, const json_t *request)
{
    const json_t *selector = json_object_get(request, "process");
    json_int_t pid = json_integer_value(json_object_get(selector, "pid"));
    struct str tag = json_get_str(selector, "tag");
    const struct command_info *commands[COMMANDS_MAX_RUNNING];

    for (size_t i = tag.len > 0 ? commands_list(tenant->commands, commands) : 0; i-- > 0;) {
        if (str_eq(commands[i]->tag, tag))
            return (uint32_t)commands[i]->pid;
    }
    return pid > 0 && pid <= UINT32_MAX ? (uint32_t)pid : 0;
}

static void acknowledge(const struct rpc *rpc, struct command_refusal refusal)
{
    Envd__Empty empty = ENVD__EMPTY__INIT;

    if (refusal.kind == KIND_NONE)
        rpc_answer(rpc, &empty.base);
    else
        rpc_end(rpc, status_of_kind(refusal.kind), refusal.message);
}

/* 0 for one that envd does not send. */
static int read_signal(const json_t *signal)
{
    if (json_integer_value(signal) == SIGKILL || str_is(json_str(signal), "SIGNAL_SIGKILL"))
        return SIGKILL;
    return json_integer_value(signal) == SIGTERM || str_is(json_str(signal), "SIGNAL_SIGTERM") ? SIGTERM : 0;
}

void route_signal_process(const struct exchange *exchange)
{
    struct rpc rpc;
    json_t *request = rpc_begin(&rpc, exchange, RPC_UNARY, &envd__select_request__descriptor);
    int signal = read_signal(json_object_get(request, "signal"));

    if (signal)
        acknowledge(&rpc, commands_signal(exchange->tenant->commands, selected_pid(exchange->tenant, request),
                                          signal));
    else if (request)
        rpc_end(&rpc, GRPC_INVALID_ARGUMENT, "signal: must be SIGNAL_SIGTERM or SIGNAL_SIGKILL");
    json_decref(request);
}

static void on_input_taken(void *rpc, struct command_refusal refusal)
{
    acknowledge(rpc, refusal);
    free(rpc);
}

static void send_input(const struct rpc *rpc, const struct tenant *tenant, const json_t *request,
                       const struct str *bytes)
{
    struct rpc *waiting = NEW(struct rpc);

    *waiting = *rpc;
    commands_send_input(tenant->commands, selected_pid(tenant, request), bytes, on_input_taken, waiting);
}

void route_send_input(const struct exchange *exchange)
{
    struct rpc rpc;
    struct problem problem = { 0 };
    json_t *request = rpc_begin(&rpc, exchange, RPC_UNARY, &envd__input_request__descriptor);

    if (!request)
        return;

    const json_t *input = json_object_get(request, "input");
    struct str encoded = field_string(input, "stdin", &problem), bytes = STR("");
    char *decoded = encoded.len > 0 ? base64_decode(encoded, &bytes.len) : xstrdup("");

    bytes.ptr = decoded;
    if (!decoded)
        fields_refuse(&problem, 400, NULL, "stdin", "must be padded base64");
    if (json_object_get(input, "pty"))
        fields_refuse(&problem, 501, NULL, "pty", "this agent has no terminals");
    if (problem.status)
        rpc_end_with_problem(&rpc, &problem);
    else
        send_input(&rpc, exchange->tenant, request, &bytes);
    free(decoded);
    json_decref(request);
}

void route_close_stdin(const struct exchange *exchange)
{
    struct rpc rpc;
    json_t *request = rpc_begin(&rpc, exchange, RPC_UNARY, &envd__select_request__descriptor);

    if (request)
        send_input(&rpc, exchange->tenant, request, NULL);
    json_decref(request);
}

static Envd__ProcessInfo *encode_info(struct arena *arena, const struct command_info *command)
{
    Envd__ProcessInfo *info = ARENA_NEW(arena, Envd__ProcessInfo);
    Envd__Config *config = ARENA_NEW(arena, Envd__Config);

    envd__process_info__init(info);
    info->config = config;
    info->pid = (uint32_t)command->pid;
    info->tag = pb_bytes(command->tag);
    envd__config__init(config);
    config->cmd = pb_bytes(command->program);
    config->cwd = pb_bytes(command->cwd);
    config->n_args = command->argument_count;
    config->args = pb_bytes_array(arena, command->arguments, command->argument_count);
    config->n_envs = command->own_vars.count;
    config->envs = arena_alloc(arena, config->n_envs + 1, sizeof(*config->envs));
    for (size_t i = 0; i < config->n_envs; i++) {
        config->envs[i] = ARENA_NEW(arena, Envd__Entry);
        envd__entry__init(config->envs[i]);
        config->envs[i]->key = pb_bytes(str_from(command->own_vars.items[i].name));
        config->envs[i]->value = pb_bytes(str_from(command->own_vars.items[i].value));
    }
    return info;
}

void route_list_processes(const struct exchange *exchange)
{
    struct rpc rpc;
    json_t *request = rpc_begin(&rpc, exchange, RPC_UNARY, &envd__empty__descriptor);
    const struct command_info *commands[COMMANDS_MAX_RUNNING];
    Envd__ListResponse response = ENVD__LIST_RESPONSE__INIT;

    if (!request)
        return;
    response.n_processes = commands_list(exchange->tenant->commands, commands);
    response.processes = arena_alloc(exchange->arena, response.n_processes + 1, sizeof(*response.processes));
    for (size_t i = 0; i < response.n_processes; i++)
        response.processes[i] = encode_info(exchange->arena, commands[i]);
    rpc_answer(&rpc, &response.base);
    json_decref(request);
}
