/* The answer to POST /execute: one JSON object a line. */
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "transport/bounds.h"
#include "transport/http_stream.h"
#include "transport/untrusted.h"

/* A field that E2B's Python SDK reads without a default. */
static struct str required(const json_t *event, const char *key, struct recorder *recorder)
{
    if (!json_is_string(json_object_get(event, key)))
        recorder_anomaly(recorder, ANOMALY_MALFORMED, "an event's %s is missing or is no string", key);
    return json_get_str(event, key);
}

static void take_chunk(const json_t *event, enum seen_kind stream, struct recorder *recorder)
{
    const json_t *timestamp = json_object_get(event, "timestamp");

    recorder_output(recorder, stream, required(event, "text", recorder));
    if (!timestamp || json_is_null(timestamp))
        recorder_anomaly(recorder, ANOMALY_NO_TIMESTAMP, "a chunk has no timestamp");
}

/* CubeSandbox sends null for what E2B leaves out. */
static void take_result(json_t *event, size_t bytes, struct recorder *recorder)
{
    static const char *const fields[] = { "text", "html", "markdown", "latex", "json",  "javascript",
                                          "png",  "jpeg", "svg",      "pdf",   "chart", "data" };
    json_t *extra = json_object_get(event, "extra");
    json_t *result =
        must(json_pack("{s:b,s:o}", "is_main", json_is_true(json_object_get(event, "is_main_result")),
                       "extra", json_is_object(extra) ? json_incref(extra) : json_object()));

    for (size_t i = 0; i < COUNT(fields); i++) {
        json_t *value = json_object_get(event, fields[i]);

        if (value && !json_is_null(value))
            json_object_set(result, fields[i], value);
    }
    recorder_result(recorder, result, bytes);
}

static void take_count(const json_t *event, struct recorder *recorder)
{
    const json_t *count = json_object_get(event, "execution_count");
    bool valid = json_is_integer(count) && json_integer_value(count) >= 0;

    recorder_started(recorder, (struct str){ 0 }, valid ? (uint64_t)json_integer_value(count) : 0);
    if (!valid)
        recorder_anomaly(recorder, ANOMALY_MALFORMED, "execution_count is missing or is no count");
}

static void take_event(json_t *event, size_t bytes, struct recorder *recorder)
{
    struct str type = json_get_str(event, "type");

    if (str_is(type, "stdout"))
        take_chunk(event, SEEN_STDOUT, recorder);
    else if (str_is(type, "stderr"))
        take_chunk(event, SEEN_STDERR, recorder);
    else if (str_is(type, "result"))
        take_result(event, bytes, recorder);
    else if (str_is(type, "number_of_executions"))
        take_count(event, recorder);
    else if (str_is(type, "error"))
        recorder_error(recorder, required(event, "name", recorder), required(event, "value", recorder),
                       required(event, "traceback", recorder));
    else if (str_is(type, "end_of_execution"))
        recorder_end(recorder, 0);
    else if (str_is(type, "keepalive"))
        recorder_keepalive(recorder);
    else
        recorder_unknown(recorder);
}

/* httpx, which E2B's Python SDK reads with, ends a line at each of these. */
static bool has_line_separator(struct str line)
{
    static const char *const separators[] = { "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9" };

    for (size_t i = 0; i < COUNT(separators); i++) {
        const char *from = memchr(line.ptr, separators[i][0], line.len);

        if (from && memmem(from, line.len - (size_t)(from - line.ptr), separators[i], strlen(separators[i])))
            return true;
    }
    return false;
}

static void take_line(struct str line, struct recorder *recorder)
{
    json_t *event = untrusted_json(recorder, line);

    if (!json_is_string(json_object_get(event, "type"))) {
        untrusted_reject(recorder, line.len ? "a line is not a JSON object with a type" : "a line is blank",
                         line);
    } else {
        take_event(event, line.len, recorder);
        if (has_line_separator(line))
            recorder_anomaly(recorder, ANOMALY_LINE_SEPARATOR, "a line has a raw Unicode line break");
    }
    json_decref(event);
}

static void take_pending(struct http_stream *stream)
{
    take_line(buffer_str(stream->pending), stream->recorder);
    evbuffer_drain(stream->pending, evbuffer_get_length(stream->pending));
}

void cell_lines_feed(void *arg, struct str bytes)
{
    struct http_stream *stream = arg;

    while (bytes.len > 0 && !recorder_stopped(stream->recorder)) {
        const char *newline = memchr(bytes.ptr, '\n', bytes.len);
        struct str piece = { bytes.ptr, newline ? (size_t)(newline - bytes.ptr) : bytes.len };

        if (evbuffer_get_length(stream->pending) + piece.len > LIMIT_LINE_BYTES) {
            recorder_stop(stream->recorder, OUTCOME_BROKEN, "a line exceeds %d MiB", LIMIT_LINE_BYTES >> 20);
            return;
        }
        buffer_add(stream->pending, piece);
        if (!newline)
            return;
        take_pending(stream);
        bytes = (struct str){ newline + 1, bytes.len - piece.len - 1 };
    }
}

void cell_lines_end(struct http_stream *stream)
{
    if (evbuffer_get_length(stream->pending) > 0 && !recorder_stopped(stream->recorder)) {
        take_pending(stream);
        recorder_anomaly(stream->recorder, ANOMALY_MALFORMED, "the last line has no line break");
    }
    recorder_closed(stream->recorder);
}
