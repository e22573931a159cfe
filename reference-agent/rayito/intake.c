/* The rest of a request that is a stream of messages. HTTP/2's window for it reopens only as they are taken.
 */
#include "common/grpc/message.h"
#include "rayito/connection.h"

struct grpc_intake *grpc_intake_open(const struct grpc_request *request, void (*wake)(void *reader),
                                     void *reader)
{
    struct grpc_intake *intake = NEW(struct grpc_intake);

    *intake = (struct grpc_intake){ .stream = request->stream,
                                    .bytes = buffer_new(),
                                    .ended = request->ended,
                                    .wake = wake,
                                    .reader = reader };
    grpc_frame(intake->bytes, request->wire.body);
    evbuffer_add_buffer(intake->bytes, request->stream->body);
    request->stream->intake = intake;
    return intake;
}

static void reopen_window(struct grpc_intake *intake)
{
    if (!intake->stream || intake->unconsumed_bytes == 0)
        return;
    nghttp2_session_consume_stream(intake->stream->connection->session, intake->stream->id,
                                   intake->unconsumed_bytes);
    intake->unconsumed_bytes = 0;
    pump_flush(intake->stream->connection->pump);
}

enum intake_news grpc_intake_next(struct grpc_intake *intake, struct evbuffer *message,
                                  struct grpc_flaw *flaw)
{
    enum grpc_unframed found = grpc_unframe(intake->bytes, GRPC_MAX_REQUEST_BYTES, message);

    if (found == GRPC_MESSAGE)
        return INTAKE_MESSAGE;
    if (found == GRPC_NEED_MORE && !intake->ended) {
        reopen_window(intake);
        return INTAKE_WAIT;
    }
    *flaw = request_flaw(found);
    return evbuffer_get_length(intake->bytes) == 0 ? INTAKE_END : INTAKE_FLAW;
}

void grpc_intake_close(struct grpc_intake *intake)
{
    reopen_window(intake);
    if (intake->stream)
        intake->stream->intake = NULL;
    evbuffer_free(intake->bytes);
    free(intake);
}
