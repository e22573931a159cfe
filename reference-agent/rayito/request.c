/* Collects a stream's headers and first message, and hands them to the server's handler. The handler runs
 * as soon as that message is whole, so that a client which streams requests is refused rather than kept
 * waiting. Unless it opens an intake, whatever follows is read and dropped: some clients lose a status that
 * comes with a reset. */
#include <event2/http.h>

#include "common/grpc/message.h"
#include "rayito/connection.h"

enum { HEADER_OVERHEAD_BYTES = 32 }; /* what HTTP/2 adds to the size of each */

static void drop_request(struct grpc_stream *stream)
{
    stream->connection->server->arriving_bytes -= stream->held_bytes;
    stream->held_bytes = 0;
    evhttp_clear_headers(&stream->headers);
    evbuffer_drain(stream->body, evbuffer_get_length(stream->body));
}

void grpc_stream_free(struct grpc_stream *stream)
{
    LIST_REMOVE(stream, link);
    if (stream->intake)
        stream->intake->stream = NULL;
    if (stream->answer)
        answer_let_go(stream->answer);
    drop_request(stream);
    evbuffer_free(stream->body);
    event_free(stream->due);
    free(stream);
}

static bool hold(struct grpc_stream *stream, size_t bytes)
{
    struct grpc_server *server = stream->connection->server;

    if (server->arriving_bytes + bytes > GRPC_MAX_ARRIVING_BYTES)
        return false;
    server->arriving_bytes += bytes;
    stream->held_bytes += bytes;
    return true;
}

static struct outlet *start_answer(struct grpc_stream *stream)
{
    stream->answer = answer_new(stream->connection, stream->id);
    return answer_outlet(stream->answer);
}

static void refuse(struct grpc_stream *stream, enum grpc_status status, const char *text)
{
    struct outlet *outlet = start_answer(stream);

    drop_request(stream);
    outlet->finish(outlet, (int)status, str_from(text));
}

struct grpc_flaw request_flaw(enum grpc_unframed found)
{
    static const struct grpc_flaw flaws[] = {
        [GRPC_MESSAGE] = { GRPC_OK, "" },
        [GRPC_NEED_MORE] = { GRPC_INTERNAL, "the request ended before its message was whole" },
        [GRPC_TOO_LARGE] = { GRPC_RESOURCE_EXHAUSTED, "the request message exceeds 4194304 bytes" },
        [GRPC_COMPRESSED] = { GRPC_UNIMPLEMENTED, "compressed messages are not supported" },
    };

    return flaws[found];
}

static void dispatch(struct grpc_stream *stream, bool ended)
{
    struct grpc_server *server = stream->connection->server;
    struct evbuffer *message = buffer_new();
    enum grpc_unframed found = grpc_unframe(stream->body, GRPC_MAX_REQUEST_BYTES, message);

    if (found != GRPC_NEED_MORE || ended) {
        struct grpc_request request = {
            .wire = { WIRE_GRPC, "POST", evhttp_find_header(&stream->headers, ":path"), &stream->headers,
                      message },
            .flaw = request_flaw(found),
            .stream = stream,
            .ended = ended,
        };

        server->handle(server->arg, &request, start_answer(stream));
        drop_request(stream);
    }
    evbuffer_free(message);
}

static void check_head(struct grpc_stream *stream)
{
    struct str method = str_from(evhttp_find_header(&stream->headers, ":method"));
    struct str type = str_from(evhttp_find_header(&stream->headers, "content-type"));
    bool is_grpc = str_is(type, "application/grpc") || str_starts(type, "application/grpc+proto") ||
                   str_starts(type, "application/grpc;");

    if (stream->overflowed) {
        refuse(stream, GRPC_RESOURCE_EXHAUSTED,
               "the headers exceed 32768 bytes, or the requests now arriving exceed 128 MiB");
    } else if (!str_is(method, "POST") || !is_grpc) {
        start_answer(stream);
        answer_not_grpc(stream->answer, str_is(method, "POST") ? "415" : "405",
                        str_is(method, "HEAD")
                            ? STR("")
                            : STR("This port serves only gRPC: POST, with application/grpc.\n"));
        drop_request(stream);
    }
}

static void on_overdue(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct grpc_stream *stream = arg;

    if (stream->answer)
        return;
    drop_request(stream);
    struct outlet *outlet = start_answer(stream);
    outlet->cut(outlet);
}

/* nghttp2 drops a request whose id is lower than an earlier one, in case it is a closed stream's trailers,
 * and its client would wait for ever. An id that was jumped over cannot be that, so it is an error. */
static int on_begin_frame(nghttp2_session *session, const nghttp2_frame_hd *frame, void *arg)
{
    struct connection *connection = arg;
    int64_t id = frame->stream_id;

    if (frame->type != NGHTTP2_HEADERS)
        return 0;
    if (id >= connection->skipped_from && id < connection->skipped_to)
        return nghttp2_session_terminate_session(session, NGHTTP2_PROTOCOL_ERROR);
    if (id > connection->next_id) {
        connection->skipped_from = connection->next_id;
        connection->skipped_to = id;
    }
    if (id >= connection->next_id)
        connection->next_id = id + 2;
    return 0;
}

static int on_begin_headers(nghttp2_session *session, const nghttp2_frame *frame, void *arg)
{
    struct connection *connection = arg;

    if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    struct grpc_stream *stream = NEW(struct grpc_stream);
    *stream = (struct grpc_stream){
        .connection = connection,
        .id = frame->hd.stream_id,
        .due = must(evtimer_new(connection->server->loop, on_overdue, stream)),
        .body = buffer_new(),
    };
    TAILQ_INIT(&stream->headers);
    LIST_INSERT_HEAD(&connection->streams, stream, link);
    event_add(stream->due, &(struct timeval){ .tv_sec = GRPC_ARRIVAL_SECONDS });
    return nghttp2_session_set_stream_user_data(session, stream->id, stream);
}

/* The stream, if its request is still being collected. */
static struct grpc_stream *arriving(nghttp2_session *session, int32_t id)
{
    struct grpc_stream *stream = nghttp2_session_get_stream_user_data(session, id);

    return stream && !stream->answer ? stream : NULL;
}

static struct grpc_intake *intake_of(nghttp2_session *session, int32_t id)
{
    const struct grpc_stream *stream = nghttp2_session_get_stream_user_data(session, id);

    return stream ? stream->intake : NULL;
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_len, const uint8_t *value, size_t value_len, UNUSED uint8_t flags,
                     UNUSED void *arg)
{
    struct grpc_stream *stream = arriving(session, frame->hd.stream_id);
    size_t bytes = name_len + value_len + HEADER_OVERHEAD_BYTES;

    if (!stream || stream->overflowed || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    stream->overflowed = stream->held_bytes + bytes > GRPC_MAX_HEADER_BYTES || !hold(stream, bytes);
    if (!stream->overflowed) /* nghttp2 has checked both, and ends them with a NUL */
        evhttp_add_header(&stream->headers, (const char *)name, (const char *)value);
    return 0;
}

static int on_data(nghttp2_session *session, UNUSED uint8_t flags, int32_t id, const uint8_t *data,
                   size_t len, UNUSED void *arg)
{
    struct grpc_stream *stream = arriving(session, id);
    struct grpc_intake *intake = intake_of(session, id);

    nghttp2_session_consume_connection(session, len);
    if (intake) {
        evbuffer_add(intake->bytes, data, len);
        intake->unconsumed_bytes += len;
        return 0;
    }
    nghttp2_session_consume_stream(session, id, len);
    if (stream && hold(stream, len))
        evbuffer_add(stream->body, data, len);
    else if (stream)
        refuse(stream, GRPC_RESOURCE_EXHAUSTED, "the requests now arriving exceed 128 MiB; retry");
    return 0;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *arg)
{
    struct connection *connection = arg;
    bool is_head = frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST;

    if (frame->hd.type == NGHTTP2_SETTINGS)
        event_del(connection->preface_due);
    if (frame->hd.type != NGHTTP2_HEADERS && frame->hd.type != NGHTTP2_DATA)
        return 0;

    struct grpc_stream *stream = arriving(session, frame->hd.stream_id);
    struct grpc_intake *intake = intake_of(session, frame->hd.stream_id);
    bool ended = frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
    if (intake) {
        intake->ended |= ended;
        intake->wake(intake->reader);
    }
    if (stream && is_head)
        check_head(stream);
    if (stream && !stream->answer)
        dispatch(stream, ended);
    return 0;
}

static int on_close(nghttp2_session *session, int32_t id, UNUSED uint32_t error, UNUSED void *arg)
{
    struct grpc_stream *stream = nghttp2_session_get_stream_user_data(session, id);

    if (stream)
        grpc_stream_free(stream);
    return 0;
}

nghttp2_session_callbacks *request_callbacks(void)
{
    nghttp2_session_callbacks *callbacks;

    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        abort();
    nghttp2_session_callbacks_set_on_begin_frame_callback(callbacks, on_begin_frame);
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    return callbacks;
}
