/* Steps as Rayito's gRPC requests. */
#include "common/grpc/message.h"
#include "transport/channel.h"
#include "transport/dialects.h"

enum { EXECUTE_CONTEXT = 1, EXECUTE_LANGUAGE = 5, CREATE_CWD = 2, PROCESS_CWD = 4 };

struct grpc {
    struct transport transport;
    struct channel *channel;
    struct arena *arena;
};

static Rayito__Entry **env_entries(struct arena *arena, const struct step *step)
{
    Rayito__Entry **entries = arena_alloc(arena, step->env_count, sizeof(*entries));

    for (size_t i = 0; i < step->env_count; i++)
        entries[i] = pb_entry(arena, step->envs[i].name, step->envs[i].value);
    return entries;
}

static void set_optional(ProtobufCMessage *message, unsigned number, struct str value)
{
    if (value.ptr)
        pb_set_optional(message, number, value);
}

static void encode_run(struct evbuffer *out, const struct step *step, struct arena *arena)
{
    Rayito__ExecuteRequest request = RAYITO__EXECUTE_REQUEST__INIT;

    request.code = pb_bytes(step->code);
    request.timeout_ms = step->timeout_ms;
    request.envs = env_entries(arena, step);
    request.n_envs = step->env_count;
    set_optional(&request.base, EXECUTE_CONTEXT, step->context);
    set_optional(&request.base, EXECUTE_LANGUAGE, step->language);
    pb_encode(out, &request.base);
}

static void encode_reattach(struct evbuffer *out, const struct step *step, UNUSED struct arena *arena)
{
    Rayito__ReattachRequest request = RAYITO__REATTACH_REQUEST__INIT;

    request.context_id = pb_bytes(step->context);
    request.execution_id = pb_bytes(step->execution);
    request.from_seq = step->from_seq;
    pb_encode(out, &request.base);
}

static void encode_create(struct evbuffer *out, const struct step *step, struct arena *arena)
{
    Rayito__CreateContextRequest request = RAYITO__CREATE_CONTEXT_REQUEST__INIT;

    request.language = pb_bytes(step->language);
    request.envs = env_entries(arena, step);
    request.n_envs = step->env_count;
    set_optional(&request.base, CREATE_CWD, step->cwd);
    pb_encode(out, &request.base);
}

static void encode_context_id(struct evbuffer *out, const struct step *step, UNUSED struct arena *arena)
{
    Rayito__ContextId request = RAYITO__CONTEXT_ID__INIT;

    request.context_id = pb_bytes(step->context);
    pb_encode(out, &request.base);
}

static void encode_command(struct evbuffer *out, const struct step *step, struct arena *arena)
{
    ProtobufCBinaryData args[] = { pb_bytes(STR("-l")), pb_bytes(STR("-c")), pb_bytes(step->code) };
    Rayito__ProcessConfig process = RAYITO__PROCESS_CONFIG__INIT;
    Rayito__StartRequest request = RAYITO__START_REQUEST__INIT;

    process.cmd = pb_bytes(STR("/bin/bash"));
    process.args = args;
    process.n_args = COUNT(args);
    process.envs = env_entries(arena, step);
    process.n_envs = step->env_count;
    set_optional(&process.base, PROCESS_CWD, step->cwd);
    request.process = &process;
    request.timeout_ms = step->timeout_ms;
    pb_encode(out, &request.base);
}

static const struct {
    const char *path;
    void (*encode)(struct evbuffer *out, const struct step *step, struct arena *arena);
} methods[OP_COUNT] = {
    [OP_RUN] = { "/rayito.v1.CodeService/Execute", encode_run },
    [OP_REATTACH] = { "/rayito.v1.CodeService/Reattach", encode_reattach },
    [OP_CREATE_CONTEXT] = { "/rayito.v1.CodeService/CreateContext", encode_create },
    [OP_LIST_CONTEXTS] = { "/rayito.v1.CodeService/ListContexts", NULL },
    [OP_RESTART_CONTEXT] = { "/rayito.v1.CodeService/RestartContext", encode_context_id },
    [OP_REMOVE_CONTEXT] = { "/rayito.v1.CodeService/DestroyContext", encode_context_id },
    [OP_COMMAND] = { "/rayito.v1.ProcessService/Start", encode_command },
    [OP_HEALTH] = { "/rayito.v1.HealthService/Health", NULL },
};

static struct evbuffer *encode(const struct step *step)
{
    struct evbuffer *message = buffer_new();
    struct arena *arena = arena_new();

    if (step->body.ptr)
        buffer_add(message, step->body);
    else if (methods[step->op].encode)
        methods[step->op].encode(message, step, arena);
    if (step->unknown_field)
        buffer_add(message, STR("\xba\x3e\x06"
                                "future")); /* field 999, of six bytes */
    arena_free(arena);
    if (step->unframed)
        return message;

    struct evbuffer *framed = buffer_new();

    grpc_frame(framed, message);
    evbuffer_free(message);
    return framed;
}

static void perform(struct transport *transport, const struct step *step, struct recorder *recorder)
{
    static const char *const token_names[] = { "x-access-token", NULL };
    struct grpc *grpc = CONTAINER_OF(transport, struct grpc, transport);
    const char *path = step->op == OP_RAW ? step->path : methods[step->op].path;
    struct headers metadata = { 0 };

    if (!path || step->fields || (step->op == OP_RUN && step->cwd.ptr)) {
        recorder_stop(recorder, OUTCOME_UNSUPPORTED, "a gRPC request has no place for %s",
                      path ? "that field" : "a raw step without a path");
        return;
    }
    headers_set(&metadata, "content-type", "application/grpc");
    headers_set(&metadata, "te", "trailers");
    if (headers_complete(&metadata, token_names, transport->endpoint, step, recorder)) {
        struct evbuffer *body = encode(step);

        recorder_note(recorder, '>', "%s", path);
        channel_call(grpc->channel, path, &metadata, body, step, recorder);
        evbuffer_free(body);
    }
    free(metadata.items);
}

static void close_grpc(struct transport *transport)
{
    struct grpc *grpc = CONTAINER_OF(transport, struct grpc, transport);

    channel_free(grpc->channel);
    arena_free(grpc->arena);
}

struct transport *grpc_open(const struct endpoint *endpoint, const struct address *address,
                            struct arena *arena)
{
    static const struct transport_ops ops = { .perform = perform, .close = close_grpc };
    struct grpc *grpc = ARENA_NEW(arena, struct grpc);

    *grpc = (struct grpc){
        .transport = { .ops = &ops, .endpoint = endpoint },
        .channel = channel_new(endpoint, address),
        .arena = arena,
    };
    return &grpc->transport;
}
