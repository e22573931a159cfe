/* The answer to envd's Process.Start: Connect frames of JSON. They have gRPC's prefix, and a flag on the
 * closing frame in place of trailers. */
#include "common/bytes.h"
#include "common/grpc/message.h"
#include "common/json.h"
#include "transport/bounds.h"
#include "transport/http_stream.h"
#include "transport/untrusted.h"

enum { CLOSING_FLAG = 2 };

static void take_data(const json_t *data, struct recorder *recorder)
{
    bool is_err = json_object_get(data, "stderr") != NULL;
    struct str encoded = json_get_str(data, is_err ? "stderr" : "stdout");
    size_t len;
    char *bytes = base64_decode(encoded, &len);

    if (bytes)
        recorder_output(recorder, is_err ? SEEN_STDERR : SEEN_STDOUT, (struct str){ bytes, len });
    else
        untrusted_reject(recorder, "a command's output is not base64", encoded);
    free(bytes);
}

static void take_event(const json_t *event, struct recorder *recorder)
{
    const json_t *end = json_object_get(event, "end");

    if (json_object_get(event, "start"))
        recorder_started(recorder, (struct str){ 0 }, 0);
    else if (json_object_get(event, "data"))
        take_data(json_object_get(event, "data"), recorder);
    else if (end) /* protobuf's JSON leaves a zero out */
        recorder_exit(recorder, json_integer_value(json_object_get(end, "exitCode")));
    else if (json_object_get(event, "keepalive"))
        recorder_keepalive(recorder);
    else
        recorder_unknown(recorder);
}

/* Connect's codes are gRPC's, in lower case. */
static void take_closing_error(const json_t *error, struct recorder *recorder)
{
    enum outcome outcome;

    if (!outcome_parse(json_get_str(error, "code"), &outcome) || !outcome_is_refusal(outcome))
        outcome = OUTCOME_INTERNAL;
    recorder_stop(recorder, outcome == OUTCOME_DEADLINE_EXCEEDED ? OUTCOME_TIMED_OUT : outcome, "%s",
                  json_get_str(error, "message").ptr);
}

static void take_frame(struct http_stream *stream, struct str text, bool closing)
{
    json_t *frame = untrusted_json(stream->recorder, text);

    if (stream->finished)
        untrusted_reject(stream->recorder, "a frame follows the closing one", text);
    else if (!json_is_object(frame))
        untrusted_reject(stream->recorder, "a frame is not a JSON object", text);
    else if (!closing)
        take_event(json_object_get(frame, "event"), stream->recorder);
    else if (json_is_object(json_object_get(frame, "error")))
        take_closing_error(json_object_get(frame, "error"), stream->recorder);
    stream->finished |= closing;
    json_decref(frame);
}

void command_frames_feed(void *arg, struct str bytes)
{
    struct http_stream *stream = arg;
    struct evbuffer *frame = buffer_new();

    buffer_add(stream->pending, bytes);
    while (evbuffer_get_length(stream->pending) > 0 && !recorder_stopped(stream->recorder)) {
        uint8_t *flags = must(evbuffer_pullup(stream->pending, 1));
        bool closing = *flags == CLOSING_FLAG;

        *flags = closing ? 0 : *flags;

        enum grpc_unframed found = grpc_unframe(stream->pending, LIMIT_MESSAGE_BYTES, frame);

        if (found == GRPC_NEED_MORE) {
            *flags = closing ? CLOSING_FLAG : *flags;
            break;
        }
        if (found == GRPC_TOO_LARGE)
            recorder_stop(stream->recorder, OUTCOME_BROKEN, "a frame exceeds %d MiB",
                          LIMIT_MESSAGE_BYTES >> 20);
        else if (found == GRPC_COMPRESSED)
            untrusted_reject(stream->recorder, "the answer is not Connect frames",
                             buffer_str(stream->pending));
        else
            take_frame(stream, buffer_str(frame), closing);
        evbuffer_drain(frame, evbuffer_get_length(frame));
    }
    evbuffer_free(frame);
}

void command_frames_end(struct http_stream *stream)
{
    if (!stream->finished || evbuffer_get_length(stream->pending) > 0)
        untrusted_reject(stream->recorder, "the stream did not end with a closing frame", STR(""));
    recorder_closed(stream->recorder);
}
