#include "transport/grpc_answer.h"

#include <inttypes.h>
#include <limits.h>

#include "common/grpc/message.h"
#include "common/grpc/status.h"
#include "transport/bounds.h"
#include "transport/grpc_messages.h"
#include "transport/status.h"
#include "transport/untrusted.h"

enum { HTTP_OK = 200, HEADER_OVERHEAD_BYTES = 32 };

struct grpc_answer {
    enum operation op;
    struct recorder *recorder;
    struct evbuffer *pending, *message;
    size_t header_bytes, message_count;
    uint64_t http_status, status;
    bool is_grpc, has_status;
    char *status_message;
};

struct grpc_answer *grpc_answer_new(enum operation op, struct recorder *recorder)
{
    struct grpc_answer *answer = NEW(struct grpc_answer);

    *answer = (struct grpc_answer){
        .op = op,
        .recorder = recorder,
        .pending = buffer_new(),
        .message = buffer_new(),
    };
    return answer;
}

void grpc_answer_free(struct grpc_answer *answer)
{
    evbuffer_free(answer->pending);
    evbuffer_free(answer->message);
    free(answer->status_message);
    free(answer);
}

void grpc_answer_header(struct grpc_answer *answer, struct str name, struct str value)
{
    answer->header_bytes += name.len + value.len + HEADER_OVERHEAD_BYTES;
    if (answer->header_bytes > LIMIT_HEADER_BYTES) {
        recorder_stop(answer->recorder, OUTCOME_BROKEN, "the headers exceed %d KiB",
                      LIMIT_HEADER_BYTES >> 10);
        return;
    }
    recorder_header(answer->recorder, name, value);
    if (str_is(name, ":status")) {
        str_to_u64(value, INT_MAX, &answer->http_status);
    } else if (str_is(name, "content-type")) {
        answer->is_grpc = str_starts(value, "application/grpc");
    } else if (str_is(name, "grpc-status")) {
        answer->has_status = str_to_u64(value, INT_MAX, &answer->status);
    } else if (str_is(name, "grpc-message")) {
        free(answer->status_message);
        answer->status_message = grpc_message_decode(value, NULL);
    }
}

static bool is_unary(enum operation op)
{
    return !operation_streams(op) && op != OP_RAW;
}

static void take_messages(struct grpc_answer *answer)
{
    struct recorder *recorder = answer->recorder;
    size_t max_bytes = is_unary(answer->op) ? LIMIT_REPLY_BYTES : LIMIT_MESSAGE_BYTES;

    while (!recorder_stopped(recorder)) {
        enum grpc_unframed found = grpc_unframe(answer->pending, max_bytes, answer->message);

        if (found == GRPC_NEED_MORE)
            return;
        if (found == GRPC_TOO_LARGE)
            recorder_stop(recorder, OUTCOME_BROKEN, "a message exceeds %zu MiB", max_bytes >> 20);
        else if (found == GRPC_COMPRESSED)
            untrusted_reject(recorder, "a message is marked as compressed, which was not offered", STR(""));
        else if (++answer->message_count > 1 && is_unary(answer->op))
            untrusted_reject(recorder, "a unary call got a second message", STR(""));
        else
            grpc_take_message(answer->op, buffer_str(answer->message), recorder);
        evbuffer_drain(answer->message, evbuffer_get_length(answer->message));
    }
}

void grpc_answer_data(struct grpc_answer *answer, struct str bytes)
{
    if (recorder_stopped(answer->recorder))
        return;
    buffer_add(answer->pending, bytes);
    if (answer->is_grpc && answer->http_status == HTTP_OK)
        take_messages(answer);
    else if (evbuffer_get_length(answer->pending) > LIMIT_REPLY_BYTES)
        recorder_stop(answer->recorder, OUTCOME_BROKEN, "the reply exceeds %d MiB", LIMIT_REPLY_BYTES >> 20);
}

/* A proxy in front of the agent refuses in plain HTTP. */
static void end_without_status(struct grpc_answer *answer)
{
    struct recorder *recorder = answer->recorder;

    if (answer->http_status / 100 != 2) {
        recorder_note(recorder, '<', "HTTP %" PRIu64, answer->http_status);
        recorder_status(recorder, (int)answer->http_status);
        status_refuse_http(recorder, (int)answer->http_status, buffer_str(answer->pending));
    } else {
        untrusted_reject(
            recorder, answer->is_grpc ? "the stream ended without a gRPC status" : "the answer is not gRPC",
            answer->is_grpc ? STR("") : buffer_str(answer->pending));
    }
}

void grpc_answer_end(struct grpc_answer *answer)
{
    struct recorder *recorder = answer->recorder;

    if (recorder_stopped(recorder))
        return;
    if (!answer->has_status) {
        end_without_status(answer);
        return;
    }
    recorder_status(recorder, (int)answer->status);
    recorder_note(recorder, '<', "status %s", grpc_status_name(answer->status));
    if (answer->status != GRPC_OK)
        recorder_stop(recorder, outcome_of_status(DIALECT_GRPC, (int)answer->status), "%s",
                      answer->status_message ? answer->status_message : "");
    else if (!answer->is_grpc || answer->http_status != HTTP_OK)
        untrusted_reject(recorder, "the answer is not gRPC", buffer_str(answer->pending));
    else if (evbuffer_get_length(answer->pending) > 0)
        untrusted_reject(recorder, "the stream ended inside a message", STR(""));
    else if (answer->message_count == 0 && is_unary(answer->op))
        untrusted_reject(recorder, "a unary call got no message", STR(""));
    else
        recorder_closed(recorder);
}
