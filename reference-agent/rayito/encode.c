#include "rayito/encode.h"

#include "common/grpc/message.h"
#include "common/grpc/rayito.pb-c.h"

enum { FIRST_RESULT_FIELD_NUMBER = 2 };

static void encode_started(const struct cell_event *event, Rayito__ExecuteEvent message, struct evbuffer *out)
{
    Rayito__ExecutionStarted started = RAYITO__EXECUTION_STARTED__INIT;

    started.execution_id = pb_bytes(str_from(event->execution_id));
    started.execution_count = event->count;
    message.event_case = RAYITO__EXECUTE_EVENT__EVENT_STARTED;
    message.started = &started;
    pb_encode(out, &message.base);
}

static void encode_output(const struct cell_event *event, Rayito__ExecuteEvent message, struct evbuffer *out)
{
    Rayito__OutputChunk chunk = RAYITO__OUTPUT_CHUNK__INIT;

    chunk.text = pb_bytes(event->text);
    chunk.timestamp_unix_ns = event->unix_ns;
    message.event_case =
        event->kind == EVENT_STDOUT ? RAYITO__EXECUTE_EVENT__EVENT_OUT : RAYITO__EXECUTE_EVENT__EVENT_ERR;
    message.out = &chunk; /* one union with `err` */
    pb_encode(out, &message.base);
}

static void encode_result(const struct cell_event *event, Rayito__ExecuteEvent message, struct evbuffer *out)
{
    Rayito__ExecutionResult result = RAYITO__EXECUTION_RESULT__INIT;
    struct arena *arena = arena_new();

    result.is_main_result = event->is_main;
    result.extra = arena_alloc(arena, event->value_count + 1, sizeof(*result.extra));
    for (size_t i = 0; i < event->value_count; i++) {
        const struct result_value *value = &event->values[i];

        if (value->field == RESULT_EXTRA)
            result.extra[result.n_extra++] = pb_entry(arena, value->mime, value->text);
        else
            pb_set_optional(&result.base, FIRST_RESULT_FIELD_NUMBER + value->field, value->text);
    }
    message.event_case = RAYITO__EXECUTE_EVENT__EVENT_RESULT;
    message.result = &result;
    pb_encode(out, &message.base);
    arena_free(arena);
}

static void encode_error(const struct cell_event *event, Rayito__ExecuteEvent message, struct evbuffer *out)
{
    Rayito__ExecutionError error = RAYITO__EXECUTION_ERROR__INIT;

    error.name = pb_bytes(event->name);
    error.value = pb_bytes(event->value);
    error.traceback = xcalloc(event->traceback_count + 1, sizeof(*error.traceback));
    for (; error.n_traceback < event->traceback_count; error.n_traceback++)
        error.traceback[error.n_traceback] = pb_bytes(event->traceback[error.n_traceback]);
    message.event_case = RAYITO__EXECUTE_EVENT__EVENT_ERROR;
    message.error = &error;
    pb_encode(out, &message.base);
    free(error.traceback);
}

static void encode_end(const struct cell_event *event, Rayito__ExecuteEvent message, struct evbuffer *out)
{
    Rayito__ExecutionEnd end = RAYITO__EXECUTION_END__INIT;

    end.execution_count = event->count;
    message.event_case = RAYITO__EXECUTE_EVENT__EVENT_END;
    message.end = &end;
    pb_encode(out, &message.base);
}

void encode_cell_event(const struct cell_event *event, struct evbuffer *out)
{
    static void (*const encoders[])(const struct cell_event *, Rayito__ExecuteEvent, struct evbuffer *) = {
        [EVENT_STARTED] = encode_started, [EVENT_STDOUT] = encode_output, [EVENT_STDERR] = encode_output,
        [EVENT_RESULT] = encode_result,   [EVENT_ERROR] = encode_error,   [EVENT_END] = encode_end,
    };
    Rayito__ExecuteEvent message = RAYITO__EXECUTE_EVENT__INIT;

    message.seq = event->seq;
    if (event->kind != EVENT_REFUSED)
        encoders[event->kind](event, message, out);
}

void encode_cell_keepalive(struct evbuffer *out)
{
    Rayito__ExecuteEvent message = RAYITO__EXECUTE_EVENT__INIT;
    Rayito__Empty keepalive = RAYITO__EMPTY__INIT;

    message.event_case = RAYITO__EXECUTE_EVENT__EVENT_KEEPALIVE;
    message.keepalive = &keepalive;
    pb_encode(out, &message.base);
}
