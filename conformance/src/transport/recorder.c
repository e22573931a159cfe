/* A recorder's life, and how a call ends. */
#include <ctype.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/utf8.h"
#include "transport/bounds.h"
#include "transport/recorder_state.h"
#include "transport/secrets.h"

enum { MAX_MESSAGE_BYTES = 16 << 10 };

struct recorder *recorder_new(const struct endpoint *endpoint, const struct step *step,
                              const struct call *call)
{
    static const struct call plain_call;
    struct recorder *recorder = NEW(struct recorder);
    struct arena *arena = arena_new();

    *recorder = (struct recorder){
        .endpoint = endpoint,
        .step = step,
        .call = call ? call : &plain_call,
        .seen = ARENA_NEW(arena, struct observation),
        .exchange = call && call->quiet ? NULL : exchange_new(endpoint, step),
        .out = buffer_new(),
        .err = buffer_new(),
        .error_name = buffer_new(),
        .error_value = buffer_new(),
        .error_traceback = buffer_new(),
    };
    *recorder->seen = (struct observation){ .status = -1, .results = must(json_array()), .arena = arena };
    recorder_start_clock(recorder);
    return recorder;
}

/* Frees the buffer piece by piece as it is copied, so that large output is not held twice. */
static struct str take(struct arena *arena, struct evbuffer *buffer)
{
    enum { PIECE_BYTES = 1 << 20 };
    size_t len = evbuffer_get_length(buffer);
    char *text = arena_adopt(arena, xmalloc(len + 1));

    for (size_t at = 0; at < len; at += PIECE_BYTES)
        evbuffer_remove(buffer, text + at, PIECE_BYTES);
    text[len] = '\0';
    evbuffer_free(buffer);
    return (struct str){ text, len };
}

struct observation *recorder_finish(struct recorder *recorder)
{
    struct observation *seen = recorder->seen;

    if (!recorder->closed)
        recorder_stop(recorder, OUTCOME_BROKEN, "the answer was cut short");
    if (recorder->given_elapsed_ns)
        seen->elapsed_ns = recorder->given_elapsed_ns;
    seen->out = take(seen->arena, recorder->out);
    seen->err = take(seen->arena, recorder->err);
    seen->error.name = take(seen->arena, recorder->error_name);
    seen->error.value = take(seen->arena, recorder->error_value);
    seen->error.traceback = take(seen->arena, recorder->error_traceback);
    if (seen->error_count == 0)
        seen->error.name = seen->error.value = seen->error.traceback = (struct str){ 0 };
    seen->events = arena_adopt(seen->arena, recorder->events);
    seen->exchange = exchange_finish(recorder->exchange, seen->arena);
    free(recorder);
    return seen;
}

void recorder_reply(struct recorder *recorder, json_t *reply)
{
    json_t *id = json_object_get(reply, "id");

    json_decref(recorder->seen->reply);
    recorder->seen->reply = reply;
    if (json_is_string(id))
        recorder->seen->id = (struct str){ arena_dup(recorder->seen->arena, json_str(id)), json_str(id).len };
    if (reply && recorder->exchange) {
        struct evbuffer *text = buffer_new();

        json_append(text, reply, 0);
        exchange_line(recorder->exchange, '<', recorder_now_ns(recorder), buffer_str(text));
        evbuffer_free(text);
    }
}

void recorder_status(struct recorder *recorder, int status)
{
    recorder->seen->status = status;
}

void recorder_header(struct recorder *recorder, struct str name, struct str value)
{
    if (recorder->step->op != OP_RAW || !utf8_valid(name))
        return;

    char *key = str_dup(name);

    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (!recorder->seen->headers)
        recorder->seen->headers = must(json_object());
    json_object_set_new(recorder->seen->headers, key, json_text(value));
    free(key);
}

void recorder_closed(struct recorder *recorder)
{
    if (recorder->stopped || recorder->closed)
        return;
    if (operation_streams(recorder->step->op) && !recorder->ended) {
        recorder_anomaly(recorder, ANOMALY_NO_END, "the stream closed without its last event");
        /* What a cell sent can still be judged, but a command's status is in that event. */
        if (recorder->step->op == OP_COMMAND) {
            recorder_stop(recorder, OUTCOME_BROKEN, "the stream closed without its last event");
            return;
        }
    }
    recorder->seen->elapsed_ns = recorder_now_ns(recorder);
    recorder->closed = true;
}

static bool may_refuse_late(const struct recorder *recorder)
{
    struct str message = recorder->seen->message;

    if (recorder->seen->outcome == OUTCOME_FAILED_PRECONDITION)
        return str_is(message, "sandbox_timeout");
    return recorder->seen->outcome == OUTCOME_UNAVAILABLE &&
           (str_is(message, "suspending") || str_is(message, "terminating"));
}

void recorder_stop(struct recorder *recorder, enum outcome outcome, const char *format, ...)
{
    struct observation *seen = recorder->seen;
    va_list args;

    if (recorder->stopped)
        return;
    seen->elapsed_ns = recorder_now_ns(recorder);
    seen->outcome = outcome;
    recorder->stopped = true;

    va_start(args, format);
    char *message = xvasprintf(format, args);
    va_end(args);

    struct evbuffer *hidden = buffer_new();

    secrets_hide(hidden, recorder->endpoint, str_from(message), MAX_MESSAGE_BYTES);
    seen->message = take(seen->arena, hidden);
    free(message);

    exchange_line(recorder->exchange, outcome_is_refusal(outcome) ? '<' : '*', seen->elapsed_ns,
                  str_from(outcome_name(outcome)));
    exchange_quote(recorder->exchange, "", seen->message);
    if (outcome_is_refusal(outcome) && recorder->began && !may_refuse_late(recorder))
        recorder_anomaly(recorder, ANOMALY_LATE_REFUSAL, "%s came after events", outcome_name(outcome));
}

bool recorder_stopped(const struct recorder *recorder)
{
    return recorder->stopped;
}

enum outcome recorder_outcome(const struct recorder *recorder)
{
    return recorder->seen->outcome;
}

void recorder_elapsed(struct recorder *recorder, uint64_t elapsed_ns)
{
    recorder->given_elapsed_ns = elapsed_ns;
}

bool recorder_afford(struct recorder *recorder, size_t values)
{
    recorder->values_pending += values;
    if (recorder->values_kept + recorder->values_pending > LIMIT_VALUES)
        recorder_stop(recorder, OUTCOME_BROKEN, "the answer holds more than %d values", LIMIT_VALUES);
    return !recorder->stopped;
}

void recorder_anomaly(struct recorder *recorder, enum anomaly anomaly, const char *format, ...)
{
    struct observation *seen = recorder->seen;
    va_list args;

    if (seen->anomalies[anomaly])
        return;
    va_start(args, format);
    seen->anomalies[anomaly] = arena_adopt(seen->arena, xvasprintf(format, args));
    va_end(args);
    recorder_note(recorder, '*', "%s: %s", anomaly_name(anomaly), seen->anomalies[anomaly]);
}

void recorder_note(struct recorder *recorder, char mark, const char *format, ...)
{
    va_list args;

    if (!recorder->exchange)
        return;
    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    exchange_line(recorder->exchange, mark, recorder_now_ns(recorder), str_from(text));
    free(text);
}
