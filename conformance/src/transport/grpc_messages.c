#include "transport/grpc_messages.h"

#include <string.h>

#include "common/grpc/message.h"
#include "common/json.h"
#include "common/utf8.h"
#include "transport/pairs.h"
#include "transport/untrusted.h"

enum { FIRST_RESULT_FIELD = 2, LAST_RESULT_FIELD = 13, SPARE_BYTES = 32 << 20, BLOCK_OVERHEAD_BYTES = 32 };

/* A field of two bytes takes a hundred once decoded, so decoding has a budget. */
struct budget {
    struct arena *arena;
    size_t left;
};

static void *allocate(void *arg, size_t size)
{
    struct budget *budget = arg;

    if (size + BLOCK_OVERHEAD_BYTES > budget->left)
        return NULL;
    budget->left -= size + BLOCK_OVERHEAD_BYTES;
    return arena_adopt(budget->arena, xmalloc(size));
}

static void leave_to_arena(UNUSED void *arg, UNUSED void *block)
{
}

static json_t *map_json(Rayito__Entry *const *entries, size_t count)
{
    struct pair *pairs = xcalloc(count, sizeof(*pairs));

    for (size_t i = 0; i < count; i++)
        pairs[i] = (struct pair){ pb_str(entries[i]->key), pb_str(entries[i]->value) };

    json_t *map = pairs_json(pairs, count);

    free(pairs);
    return map;
}

static void take_result(const Rayito__ExecutionResult *message, struct recorder *recorder)
{
    if (!recorder_afford(recorder, 2 * message->n_extra + LAST_RESULT_FIELD))
        return;

    json_t *result = must(json_pack("{s:b,s:o}", "is_main", message->is_main_result, "extra",
                                    map_json(message->extra, message->n_extra)));

    for (unsigned number = FIRST_RESULT_FIELD; number <= LAST_RESULT_FIELD; number++) {
        const char *name = protobuf_c_message_descriptor_get_field(message->base.descriptor, number)->name;
        bool is_json = !strcmp(name, "json") || !strcmp(name, "chart") || !strcmp(name, "data");
        struct str text;

        if (!pb_get_optional(&message->base, number, &text))
            continue;
        if (!utf8_valid(text))
            recorder_anomaly(recorder, ANOMALY_BAD_UTF8, "a result's %s is not UTF-8", name);

        /* What a kernel gave as a string travels without quotes. */
        json_t *value = is_json ? untrusted_json(recorder, text) : NULL;

        json_object_set_new(result, name, value ? value : json_text(text));
    }
    recorder_result(recorder, result, protobuf_c_message_get_packed_size(&message->base));
}

static void take_error(const Rayito__ExecutionError *error, struct recorder *recorder)
{
    struct evbuffer *traceback = buffer_new();

    for (size_t i = 0; i < error->n_traceback; i++) {
        buffer_add(traceback, i > 0 ? STR("\n") : STR(""));
        buffer_add(traceback, pb_str(error->traceback[i]));
    }
    recorder_error(recorder, pb_str(error->name), pb_str(error->value), buffer_str(traceback));
    evbuffer_free(traceback);
}

static void take_chunk(const Rayito__OutputChunk *chunk, enum seen_kind stream, struct recorder *recorder)
{
    recorder_output(recorder, stream, pb_str(chunk->text));
    if (chunk->timestamp_unix_ns <= 0)
        recorder_anomaly(recorder, ANOMALY_NO_TIMESTAMP, "a chunk has no timestamp");
}

static void take_cell_event(const void *message, struct recorder *recorder)
{
    const Rayito__ExecuteEvent *event = message;

    recorder_seq(recorder, event->seq);
    switch (event->event_case) {
    case RAYITO__EXECUTE_EVENT__EVENT_STARTED:
        recorder_started(recorder, pb_str(event->started->execution_id), event->started->execution_count);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_OUT:
        take_chunk(event->out, SEEN_STDOUT, recorder);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_ERR:
        take_chunk(event->err, SEEN_STDERR, recorder);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_RESULT:
        take_result(event->result, recorder);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_ERROR:
        take_error(event->error, recorder);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_END:
        recorder_end(recorder, event->end->execution_count);
        break;
    case RAYITO__EXECUTE_EVENT__EVENT_KEEPALIVE:
        recorder_keepalive(recorder);
        break;
    default:
        recorder_unknown(recorder);
    }
}

static void take_command_end(const Rayito__EndEvent *end, struct recorder *recorder)
{
    static const struct {
        const char *status;
        enum outcome outcome;
    } endings[] = {
        { "timeout", OUTCOME_TIMED_OUT },
        { "sandbox_timeout", OUTCOME_TIMED_OUT },
        { "suspending", OUTCOME_UNAVAILABLE },
        { "output_truncated", OUTCOME_OUTPUT_TRUNCATED },
    };

    recorder_exit(recorder, end->exit_code);
    for (size_t i = 0; i < COUNT(endings); i++)
        if (str_is(pb_str(end->status), endings[i].status))
            recorder_stop(recorder, endings[i].outcome, "%s", endings[i].status);
    if (!end->exited)
        untrusted_reject(recorder, "the command ended for no known reason", pb_str(end->status));
}

static void take_command_event(const void *message, struct recorder *recorder)
{
    const Rayito__ProcessEvent *event = message;

    if (event->event_case == RAYITO__PROCESS_EVENT__EVENT_START) {
        recorder_started(recorder, (struct str){ 0 }, 0);
    } else if (event->event_case == RAYITO__PROCESS_EVENT__EVENT_DATA) {
        bool is_err = event->data->output_case == RAYITO__DATA_EVENT__OUTPUT_ERR;

        recorder_seq(recorder, event->data->seq);
        recorder_output(recorder, is_err ? SEEN_STDERR : SEEN_STDOUT,
                        pb_str(is_err ? event->data->err : event->data->out));
    } else if (event->event_case == RAYITO__PROCESS_EVENT__EVENT_END) {
        take_command_end(event->end, recorder);
    } else if (event->event_case == RAYITO__PROCESS_EVENT__EVENT_KEEPALIVE) {
        recorder_keepalive(recorder);
    } else {
        recorder_unknown(recorder);
    }
}

static void take_context_id(const void *message, struct recorder *recorder)
{
    const Rayito__ContextId *created = message;

    recorder_reply(recorder, json_pack("{s:o}", "id", json_text(pb_str(created->context_id))));
}

static void take_contexts(const void *message, struct recorder *recorder)
{
    const Rayito__ListContextsResponse *response = message;
    json_t *list = must(json_array());

    for (size_t i = 0; i < response->n_contexts; i++) {
        const Rayito__ContextInfo *context = response->contexts[i];

        json_array_append_new(list, json_pack("{s:o,s:o,s:o}", "id", json_text(pb_str(context->context_id)),
                                              "language", json_text(pb_str(context->language)), "cwd",
                                              json_text(pb_str(context->cwd))));
    }
    recorder_reply(recorder, list);
}

static json_t *message_json(const ProtobufCMessage *message);

/* For the types that HealthResponse has. NULL for a message that is absent. */
static json_t *field_json(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    const void *at = (const char *)message + field->offset;
    const ProtobufCEnumValue *named;

    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return map_json(*(Rayito__Entry *const *const *)at,
                        *(const size_t *)((const char *)message + field->quantifier_offset));
    switch (field->type) {
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)at);
    case PROTOBUF_C_TYPE_BYTES:
        return json_text(pb_str(*(const ProtobufCBinaryData *)at));
    case PROTOBUF_C_TYPE_UINT32:
        return json_integer(*(const uint32_t *)at);
    case PROTOBUF_C_TYPE_ENUM:
        named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)at);
        return named ? json_string(named->name) : json_integer(*(const int *)at);
    case PROTOBUF_C_TYPE_MESSAGE:
        return *(ProtobufCMessage *const *)at ? message_json(*(ProtobufCMessage *const *)at) : NULL;
    default:
        return json_integer(*(const int64_t *)at);
    }
}

static json_t *message_json(const ProtobufCMessage *message)
{
    json_t *object = must(json_object());

    for (size_t i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];

        json_object_set_new(object, field->name, field_json(message, field));
    }
    return object;
}

static void take_health(const void *message, struct recorder *recorder)
{
    const Rayito__HealthResponse *health = message;
    json_t *reply = message_json(&health->base);

    json_object_set_new(reply, "ready", json_boolean(health->agent_ready && health->kernel_ready));
    recorder_reply(recorder, reply);
}

static const struct {
    const ProtobufCMessageDescriptor *type;
    void (*take)(const void *message, struct recorder *recorder);
} responses[] = {
    [OP_RUN] = { &rayito__execute_event__descriptor, take_cell_event },
    [OP_REATTACH] = { &rayito__execute_event__descriptor, take_cell_event },
    [OP_COMMAND] = { &rayito__process_event__descriptor, take_command_event },
    [OP_CREATE_CONTEXT] = { &rayito__context_id__descriptor, take_context_id },
    [OP_LIST_CONTEXTS] = { &rayito__list_contexts_response__descriptor, take_contexts },
    [OP_RESTART_CONTEXT] = { &rayito__empty__descriptor, NULL },
    [OP_REMOVE_CONTEXT] = { &rayito__empty__descriptor, NULL },
    [OP_HEALTH] = { &rayito__health_response__descriptor, take_health },
};

void grpc_take_message(enum operation op, struct str bytes, struct recorder *recorder)
{
    if (op == OP_RAW) {
        recorder_output(recorder, SEEN_STDOUT, bytes);
        return;
    }

    struct budget budget = { .arena = arena_new(), .left = bytes.len + SPARE_BYTES };
    ProtobufCAllocator allocator = { .alloc = allocate, .free = leave_to_arena, .allocator_data = &budget };
    const void *message =
        protobuf_c_message_unpack(responses[op].type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);

    if (!message)
        untrusted_reject(recorder, "a message is not of its type, or has too many fields", bytes);
    else if (responses[op].take)
        responses[op].take(message, recorder);
    arena_free(budget.arena);
}
