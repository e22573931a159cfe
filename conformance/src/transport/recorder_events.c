/* Joins a stream's events, and notes what is irregular about them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/utf8.h"
#include "transport/bounds.h"
#include "transport/recorder_state.h"

enum { MAX_CHUNK_BYTES = 64 << 10, MAX_ID_BYTES = 256, EXECUTION_ID_DIGITS = 16 };

/* Rayito's names, then E2B's. E2B sends its last two for a restart and for a removal alike. */
static const struct {
    const char *name;
    enum outcome outcome;
} agent_errors[] = {
    { "ExecutionTimeout", OUTCOME_TIMED_OUT },
    { "KernelDied", OUTCOME_KERNEL_DIED },
    { "KernelRestarted", OUTCOME_KERNEL_RESTARTED },
    { "ContextDestroyed", OUTCOME_CONTEXT_DESTROYED },
    { "ExecutionAborted", OUTCOME_EXECUTION_ABORTED },
    { "OutputTruncated", OUTCOME_OUTPUT_TRUNCATED },
    { "ContextRestarting", OUTCOME_KERNEL_DIED },
    { "WebSocketError", OUTCOME_KERNEL_RESTARTED },
    { "UnexpectedEndOfExecution", OUTCOME_KERNEL_RESTARTED },
};

void recorder_seq(struct recorder *recorder, uint64_t seq)
{
    recorder->has_seq = true;
    recorder->seq = seq;
}

static void check_seq(struct recorder *recorder, enum seen_kind kind, uint64_t seq)
{
    struct observation *seen = recorder->seen;
    uint64_t first = recorder->step->op == OP_REATTACH ? recorder->step->from_seq : 1;
    uint64_t due = seen->last_seq ? seen->last_seq + 1 : first; /* 0: a live reattach may begin anywhere */

    if (kind == SEEN_KEEPALIVE) {
        if (seq != 0)
            recorder_anomaly(recorder, ANOMALY_BAD_SEQ, "a keepalive has seq %" PRIu64, seq);
    } else if (seq == 0 && seen->outcome == OUTCOME_OUTPUT_TRUNCATED) {
        recorder_anomaly(recorder, ANOMALY_UNNUMBERED, "%s has seq 0", seen_kind_name(kind));
    } else {
        if (seen->outcome == OUTCOME_OUTPUT_TRUNCATED)
            recorder_anomaly(recorder, ANOMALY_NUMBERED_CUT, "%s has seq %" PRIu64, seen_kind_name(kind),
                             seq);
        if (seq == 0 || (due != 0 && seq != due))
            recorder_anomaly(recorder, ANOMALY_BAD_SEQ, "%s has seq %" PRIu64 " after %" PRIu64,
                             seen_kind_name(kind), seq, due ? due - 1 : 0);
        seen->first_seq = seen->first_seq ? seen->first_seq : seq;
        seen->last_seq = seq;
    }
}

static void check_order(struct recorder *recorder, enum seen_kind kind)
{
    const struct step *step = recorder->step;
    const char *name = seen_kind_name(kind);
    bool from_the_start = step->op != OP_REATTACH || step->from_seq == 1;
    bool is_output = kind == SEEN_STDOUT || kind == SEEN_STDERR || kind == SEEN_RESULT;

    if (recorder->ended)
        recorder_anomaly(recorder, ANOMALY_AFTER_END, "%s came after end", name);
    if (kind == SEEN_STARTED && recorder->started)
        recorder_anomaly(recorder, ANOMALY_SECOND_START, "started came twice");
    if (kind != SEEN_STARTED && kind != SEEN_KEEPALIVE && !recorder->started && from_the_start)
        recorder_anomaly(recorder, ANOMALY_NO_START, "%s came before started", name);
    if (kind == SEEN_ERROR && recorder->seen->error_count > 0)
        recorder_anomaly(recorder, ANOMALY_SECOND_ERROR, "a second error came");
    if (is_output && recorder->seen->error_count > 0)
        recorder_anomaly(recorder, ANOMALY_AFTER_ERROR, "%s came after the error", name);
}

/* What all events share. It leaves the event's line last in the exchange. False if the call is over. */
static bool admit(struct recorder *recorder, enum seen_kind kind, size_t bytes)
{
    struct seen_event event = { .kind = kind, .at_ns = recorder_now_ns(recorder), .bytes = bytes };

    recorder->bytes += bytes;
    if (recorder->bytes > LIMIT_OUTPUT_BYTES)
        recorder_stop(recorder, OUTCOME_BROKEN, "the output exceeds %d MiB", LIMIT_OUTPUT_BYTES >> 20);
    if (recorder->stopped)
        return false;
    if (recorder->has_seq) {
        event.seq = recorder->seq;
        check_seq(recorder, kind, event.seq);
    }
    check_order(recorder, kind);
    if (kind == SEEN_RESULT)
        recorder->values_kept += recorder->values_pending;
    recorder->values_pending = 0;
    recorder->has_seq = false;
    recorder->began |= kind != SEEN_KEEPALIVE;
    if (recorder->seen->event_count < LIMIT_EVENTS_KEPT)
        PUSH(recorder->events, recorder->seen->event_count) = event;
    if (event.seq)
        recorder_note(recorder, '<', "#%" PRIu64 " %s", event.seq, seen_kind_name(kind));
    else
        exchange_line(recorder->exchange, '<', event.at_ns, str_from(seen_kind_name(kind)));
    return true;
}

static void record_count(struct recorder *recorder, uint64_t count)
{
    char digits[24];

    if (recorder->step->op == OP_COMMAND)
        return;
    recorder->seen->count = count;
    recorder->seen->has_count = true;
    if (recorder->exchange) {
        snprintf(digits, sizeof(digits), "%" PRIu64, count);
        exchange_quote(recorder->exchange, "count", str_from(digits));
    }
}

static bool is_execution_id(struct str id)
{
    struct str prefix = STR("exec-");

    return id.len == prefix.len + EXECUTION_ID_DIGITS && str_starts(id, prefix.ptr) &&
           strspn(id.ptr + prefix.len, "0123456789abcdef") == EXECUTION_ID_DIGITS;
}

void recorder_started(struct recorder *recorder, struct str execution_id, uint64_t count)
{
    struct observation *seen = recorder->seen;

    if (!admit(recorder, SEEN_STARTED, 0) || recorder->started)
        return;
    recorder->started = true;
    record_count(recorder, count);
    if (execution_id.ptr) {
        execution_id = utf8_prefix(execution_id, MAX_ID_BYTES);
        seen->id = (struct str){ arena_dup(seen->arena, execution_id), execution_id.len };
        exchange_quote(recorder->exchange, "id", seen->id);
        if (!is_execution_id(seen->id))
            recorder_anomaly(recorder, ANOMALY_BAD_ID, "the execution id is not exec- and 16 hex digits");
    }
    recorder_progress(recorder, PROGRESS_STARTED);
}

void recorder_output(struct recorder *recorder, enum seen_kind stream, struct str text)
{
    enum operation op = recorder->step->op;
    struct evbuffer *joined = stream == SEEN_STDOUT ? recorder->out : recorder->err;

    if (op == OP_RAW) {
        if (evbuffer_get_length(joined) + text.len > LIMIT_REPLY_BYTES)
            recorder_stop(recorder, OUTCOME_BROKEN, "the reply exceeds %d MiB", LIMIT_REPLY_BYTES >> 20);
        else
            buffer_add(joined, text);
        return;
    }
    if (!admit(recorder, stream, text.len))
        return;
    buffer_add(joined, text);
    exchange_quote(recorder->exchange, "", text);
    /* A command's output is bytes, in pieces of any size. */
    if (op != OP_COMMAND && text.len > MAX_CHUNK_BYTES)
        recorder_anomaly(recorder, ANOMALY_BIG_CHUNK, "a chunk has %zu bytes", text.len);
    if (op != OP_COMMAND && !utf8_valid(text))
        recorder_anomaly(recorder, ANOMALY_BAD_UTF8, "a chunk of %s is not UTF-8", seen_kind_name(stream));
    recorder_heard_output(recorder);
}

void recorder_result(struct recorder *recorder, json_t *result, size_t bytes)
{
    json_t *text = json_object_get(result, "text");
    bool is_main = json_is_true(json_object_get(result, "is_main"));
    struct str plain = json_is_string(text) ? json_str(text) : (struct str){ 0 };

    if (!recorder_afford(recorder, 1) || !admit(recorder, SEEN_RESULT, bytes)) {
        json_decref(result);
        return;
    }
    json_array_append_new(recorder->seen->results, result);
    if (is_main)
        recorder->seen->text = plain;
    exchange_quote(recorder->exchange, is_main ? "main" : "display", plain);
    recorder_heard_output(recorder);
}

static void replace(struct evbuffer *buffer, struct str text)
{
    evbuffer_drain(buffer, evbuffer_get_length(buffer));
    buffer_add(buffer, text);
}

void recorder_error(struct recorder *recorder, struct str name, struct str value, struct str traceback)
{
    if (recorder->stopped)
        return;
    recorder->seen->outcome = OUTCOME_ERROR;
    for (size_t i = 0; i < COUNT(agent_errors); i++)
        if (str_is(name, agent_errors[i].name))
            recorder->seen->outcome = agent_errors[i].outcome;
    if (!admit(recorder, SEEN_ERROR, name.len + value.len + traceback.len))
        return;
    recorder->seen->error_count++;
    replace(recorder->error_name, name);
    replace(recorder->error_value, value);
    replace(recorder->error_traceback, traceback);
    exchange_quote(recorder->exchange, "", name);
    exchange_quote(recorder->exchange, "value", value);
    if (traceback.len > 0 && memmem(traceback.ptr, traceback.len, "\x1b[", 2))
        recorder_anomaly(recorder, ANOMALY_ANSI_TRACEBACK, "the traceback has terminal escapes");
    if (!utf8_valid(name) || !utf8_valid(value) || !utf8_valid(traceback))
        recorder_anomaly(recorder, ANOMALY_BAD_UTF8, "the error is not UTF-8");
}

void recorder_keepalive(struct recorder *recorder)
{
    if (admit(recorder, SEEN_KEEPALIVE, 0))
        recorder->seen->keepalive_count++;
}

void recorder_unknown(struct recorder *recorder)
{
    recorder_anomaly(recorder, ANOMALY_UNKNOWN_EVENT, "an event is of no known type");
    if (recorder->has_seq && recorder->seq == recorder->seen->last_seq + 1)
        recorder->seen->last_seq++;
    recorder->has_seq = false;
    recorder->values_pending = 0;
}

void recorder_end(struct recorder *recorder, uint64_t count)
{
    if (!admit(recorder, SEEN_END, 0))
        return;
    recorder->ended = true;
    if (count != 0)
        record_count(recorder, count);
}

void recorder_exit(struct recorder *recorder, int64_t exit_code)
{
    if (!admit(recorder, SEEN_END, 0))
        return;
    recorder->ended = true;
    recorder->seen->has_exit_code = true;
    recorder->seen->exit_code = exit_code;
    if (exit_code != 0 && recorder->seen->outcome == OUTCOME_OK)
        recorder->seen->outcome = OUTCOME_ERROR;
    recorder_note(recorder, '*', "exit status %" PRId64, exit_code);
}
