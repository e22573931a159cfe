/* An outlet on an HTTP/2 stream: headers, framed messages and trailers. */
#include <stdio.h>

#include "common/grpc/message.h"
#include "rayito/connection.h"

struct answer {
    struct outlet outlet;
    struct connection *connection; /* NULL once the stream has closed */
    int32_t stream_id;
    struct evbuffer *unsent;
    bool begun; /* the headers are submitted */
    enum { WRITING, FINISHED, CUT } state;
    char status[sizeof("-2147483648")];
    char *message; /* NULL unless it has a gRPC status */
};

static struct answer *answer_of(struct outlet *outlet)
{
    return CONTAINER_OF(outlet, struct answer, outlet);
}

static void answer_free(struct answer *answer)
{
    evbuffer_free(answer->unsent);
    free(answer->message);
    free(answer);
}

static size_t put_head(nghttp2_nv *out)
{
    out[0] = pump_header(":status", "200");
    out[1] = pump_header("content-type", "application/grpc");
    return 2;
}

static size_t put_status(const struct answer *answer, nghttp2_nv *out)
{
    out[0] = pump_header("grpc-status", answer->status);
    out[1] = pump_header("grpc-message", answer->message);
    return answer->message[0] ? 2 : 1;
}

static ssize_t provide(nghttp2_session *session, int32_t id, uint8_t *frame, size_t room, uint32_t *flags,
                       nghttp2_data_source *source, UNUSED void *arg)
{
    struct answer *answer = source->ptr;
    int len = evbuffer_remove(answer->unsent, frame, room);
    nghttp2_nv trailers[2];

    if (evbuffer_get_length(answer->unsent) > 0)
        return len;
    if (answer->state == FINISHED) {
        *flags |= NGHTTP2_DATA_FLAG_EOF | (answer->message ? NGHTTP2_DATA_FLAG_NO_END_STREAM : 0);
        if (answer->message)
            nghttp2_submit_trailer(session, id, trailers, put_status(answer, trailers));
        return len;
    }
    if (len == 0) /* the first of these resets the stream */
        return answer->state == CUT ? NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE : NGHTTP2_ERR_DEFERRED;
    if (answer->state == WRITING)
        outlet_notify(&answer->outlet, OUTLET_DRAINED);
    return len;
}

/* Has the session take up whatever has changed. */
static void submit(struct answer *answer)
{
    nghttp2_session *session = answer->connection->session;
    nghttp2_data_provider body = { .source.ptr = answer, .read_callback = provide };
    nghttp2_nv headers[4];
    size_t count = put_head(headers);

    if (answer->begun)
        nghttp2_session_resume_data(session, answer->stream_id);
    else if (answer->state == WRITING)
        nghttp2_submit_response(session, answer->stream_id, headers, count, &body);
    else if (answer->state == FINISHED)
        nghttp2_submit_response(session, answer->stream_id, headers,
                                count + put_status(answer, headers + count), NULL);
    else
        nghttp2_submit_rst_stream(session, NGHTTP2_FLAG_NONE, answer->stream_id, NGHTTP2_INTERNAL_ERROR);
    answer->begun = true;
    pump_flush(answer->connection->pump);
}

static void send_message(struct outlet *outlet, struct evbuffer *message)
{
    struct answer *answer = answer_of(outlet);

    if (!answer->connection) {
        evbuffer_drain(message, evbuffer_get_length(message));
        return;
    }
    grpc_frame(answer->unsent, message);
    submit(answer);
}

static void end(struct answer *answer)
{
    if (answer->connection)
        submit(answer);
    else
        answer_free(answer);
}

static void finish(struct outlet *outlet, int status, struct str text)
{
    struct answer *answer = answer_of(outlet);

    answer->state = FINISHED;
    snprintf(answer->status, sizeof(answer->status), "%d", status);
    answer->message = grpc_message_encode(text);
    end(answer);
}

static void cut(struct outlet *outlet)
{
    answer_of(outlet)->state = CUT;
    end(answer_of(outlet));
}

static size_t backlog(struct outlet *outlet)
{
    return evbuffer_get_length(answer_of(outlet)->unsent);
}

struct answer *answer_new(struct connection *connection, int32_t stream_id)
{
    struct answer *answer = NEW(struct answer);

    *answer = (struct answer){
        .outlet = { .send = send_message, .finish = finish, .cut = cut, .backlog = backlog },
        .connection = connection,
        .stream_id = stream_id,
        .unsent = buffer_new(),
    };
    return answer;
}

struct outlet *answer_outlet(struct answer *answer)
{
    return &answer->outlet;
}

void answer_not_grpc(struct answer *answer, const char *http_status, struct str text)
{
    nghttp2_data_provider body = { .source.ptr = answer, .read_callback = provide };
    nghttp2_nv headers[] = { pump_header(":status", http_status), pump_header("allow", "POST"),
                             pump_header("content-type", "text/plain") };

    answer->state = FINISHED;
    buffer_add(answer->unsent, text);
    nghttp2_submit_response(answer->connection->session, answer->stream_id, headers, COUNT(headers), &body);
    pump_flush(answer->connection->pump);
}

void answer_let_go(struct answer *answer)
{
    answer->connection = NULL;
    if (answer->state == WRITING)
        outlet_notify(&answer->outlet, OUTLET_HUNG_UP);
    else
        answer_free(answer);
}
