/* A target's answer, as the harness reads it. The first byte picks the call. However the bytes are split,
 * the observation is the same, and its exchange is plain text without the token. */
#include <string.h>

#include "common/buffer.h"
#include "common/utf8.h"
#include "fuzz/fuzz.h"
#include "transport/grpc_answer.h"
#include "transport/http_stream.h"

static const struct shape {
    enum operation op;
    void (*feed)(void *stream, struct str bytes); /* NULL for gRPC */
    void (*end)(struct http_stream *stream);
} shapes[] = {
    { OP_RUN, cell_lines_feed, cell_lines_end },
    { OP_COMMAND, command_frames_feed, command_frames_end },
    { .op = OP_RUN },
    { .op = OP_COMMAND },
    { .op = OP_HEALTH },
    { .op = OP_LIST_CONTEXTS },
    { .op = OP_CREATE_CONTEXT },
    { .op = OP_REATTACH },
};

static const struct endpoint endpoint = { .token = "Qz7Q" };

static struct observation *observe(const struct shape *shape, struct str bytes, size_t piece_len)
{
    struct step step = { .op = shape->op };
    struct recorder *recorder = recorder_new(&endpoint, &step, NULL);
    struct http_stream stream = { .recorder = recorder, .pending = buffer_new() };
    struct grpc_answer *answer = grpc_answer_new(step.op, recorder);

    grpc_answer_header(answer, STR(":status"), STR("200"));
    grpc_answer_header(answer, STR("content-type"), STR("application/grpc"));
    grpc_answer_header(answer, STR("grpc-status"), STR("0"));
    for (size_t at = 0; at < bytes.len; at += piece_len) {
        struct str piece = { bytes.ptr + at, bytes.len - at < piece_len ? bytes.len - at : piece_len };

        if (shape->feed)
            shape->feed(&stream, piece);
        else
            grpc_answer_data(answer, piece);
    }
    if (shape->end)
        shape->end(&stream);
    else
        grpc_answer_end(answer);
    grpc_answer_free(answer);
    evbuffer_free(stream.pending);
    return recorder_finish(recorder);
}

void fuzz(struct str input)
{
    const struct shape *shape = &shapes[fuzz_choice(&input, COUNT(shapes))];
    struct observation *whole = observe(shape, input, input.len), *split = observe(shape, input, 3);

    REQUIRE(whole->outcome == split->outcome && whole->event_count == split->event_count);
    REQUIRE(str_eq(whole->out, split->out) && json_equal(whole->results, split->results));
    REQUIRE(utf8_valid(str_from(whole->exchange)) && !strpbrk(whole->exchange, "\r\x1b\x7f"));
    REQUIRE(!strstr(whole->exchange, endpoint.token));
    observation_free(whole);
    observation_free(split);
}
