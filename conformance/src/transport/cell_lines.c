/* The answer to POST /execute: one JSON object a line. Strings are read by the scanner, since jansson
 * would take several times as long as a fast agent needs to send them. */
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"
#include "common/scan.h"
#include "common/utf8.h"
#include "transport/bounds.h"
#include "transport/http_stream.h"
#include "transport/untrusted.h"

// clang-format off
enum key {
    TYPE, TIMESTAMP, NAME, VALUE, TRACEBACK, EXECUTION_COUNT, IS_MAIN_RESULT,
    EXTRA, TEXT, /* from here on, the fields of a result */
};
static const char *const keys[] = {
    "type", "timestamp", "name", "value", "traceback", "execution_count", "is_main_result",
    "extra", "text", "html", "markdown", "latex", "json", "javascript", "png", "jpeg", "svg", "pdf",
    "chart", "data",
};
// clang-format on

struct line {
    struct recorder *recorder;
    struct arena *arena;
    struct str members[COUNT(keys)]; /* as JSON; empty if absent */
    size_t bytes;
};

/* CubeSandbox sends null for what E2B leaves out. */
static void find_members(struct line *line, struct str object)
{
    for (struct str key, value; scan_next(&object, &key, &value);) {
        key = (struct str){ key.ptr + 1, key.len - 2 };
        for (size_t i = 0; i < COUNT(keys); i++)
            if (str_is(key, keys[i]))
                line->members[i] = str_is(value, "null") ? STR("") : value;
    }
}

/* A string that E2B's Python SDK reads without a default. */
static struct str required(const struct line *line, enum key key)
{
    if (scan_is_string(line->members[key]))
        return scan_text(line->arena, line->members[key]);
    recorder_anomaly(line->recorder, ANOMALY_MALFORMED, "an event's %s is missing or is no string",
                     keys[key]);
    return STR("");
}

static void take_chunk(const struct line *line, enum seen_kind stream)
{
    recorder_output(line->recorder, stream, required(line, TEXT));
    if (line->members[TIMESTAMP].len == 0)
        recorder_anomaly(line->recorder, ANOMALY_NO_TIMESTAMP, "a chunk has no timestamp");
}

static void take_result(const struct line *line)
{
    json_t *result =
        must(json_pack("{s:b,s:{}}", "is_main", str_is(line->members[IS_MAIN_RESULT], "true"), "extra"));

    for (size_t i = EXTRA; i < COUNT(keys); i++) {
        struct str member = line->members[i];

        if (member.len == 0)
            continue;

        json_t *value = scan_is_string(member) ? json_text(scan_text(line->arena, member))
                                               : untrusted_json(line->recorder, member);

        if (json_object_set_new(result, keys[i], value) != 0)
            untrusted_reject(line->recorder, "a result holds NaN or something else that is not JSON", member);
    }
    if (recorder_afford(line->recorder, COUNT(keys) - EXTRA))
        recorder_result(line->recorder, json_incref(result), line->bytes);
    json_decref(result);
}

static void take_count(const struct line *line)
{
    uint64_t count = 0;
    bool valid = str_to_u64(line->members[EXECUTION_COUNT], INT64_MAX, &count);

    recorder_started(line->recorder, (struct str){ 0 }, valid ? count : 0);
    if (!valid)
        recorder_anomaly(line->recorder, ANOMALY_MALFORMED, "execution_count is missing or is no count");
}

static void take_event(const struct line *line)
{
    struct str type = required(line, TYPE);

    if (str_is(type, "stdout"))
        take_chunk(line, SEEN_STDOUT);
    else if (str_is(type, "stderr"))
        take_chunk(line, SEEN_STDERR);
    else if (str_is(type, "result"))
        take_result(line);
    else if (str_is(type, "number_of_executions"))
        take_count(line);
    else if (str_is(type, "error"))
        recorder_error(line->recorder, required(line, NAME), required(line, VALUE),
                       required(line, TRACEBACK));
    else if (str_is(type, "end_of_execution"))
        recorder_end(line->recorder, 0);
    else if (str_is(type, "keepalive"))
        recorder_keepalive(line->recorder);
    else
        recorder_unknown(line->recorder);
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

static void take_line(struct str text, struct recorder *recorder)
{
    struct line line = { .recorder = recorder, .arena = arena_new(), .bytes = text.len };

    if (utf8_valid(text) && scan_check(text))
        find_members(&line, text);
    if (scan_is_string(line.members[TYPE])) {
        take_event(&line);
        if (has_line_separator(text))
            recorder_anomaly(recorder, ANOMALY_LINE_SEPARATOR, "a line has a raw Unicode line break");
    } else {
        untrusted_reject(recorder, text.len ? "a line is not a JSON object with a type" : "a line is blank",
                         text);
    }
    arena_free(line.arena);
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
    if (evbuffer_get_length(stream->pending) > 0 && !recorder_stopped(stream->recorder))
        take_pending(stream);
    recorder_closed(stream->recorder);
}
