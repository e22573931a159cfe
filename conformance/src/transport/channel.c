#include "transport/channel.h"

#include <event2/event.h>
#include <string.h>

#include "common/clock.h"
#include "common/grpc/pump.h"
#include "transport/grpc_answer.h"
#include "transport/tls.h"
#include "transport/web.h"

enum {
    WINDOW_BYTES = 16 << 20, /* enough for 100 MB/s with 100 ms of delay */
    FRAME_BYTES = 128 << 10,
    FLUSH_TURNS = 4,
};

struct channel {
    const struct endpoint *endpoint;
    const struct address *address;
    struct event_base *base;
    struct event *timer;

    /* All NULL while there is no connection. */
    struct pump *pump;
    struct bufferevent *socket;
    nghttp2_session *session;
    bool greeted; /* the peer's first frame has come */

    /* The call under way; `answer` is NULL between calls. */
    struct grpc_answer *answer;
    struct recorder *recorder;
    struct evbuffer *unsent;
    int32_t stream_id;
    bool stream_open;
};

static void wake(UNUSED evutil_socket_t fd, UNUSED short what, UNUSED void *arg)
{
}

struct channel *channel_new(const struct endpoint *endpoint, const struct address *address)
{
    struct channel *channel = NEW(struct channel);
    struct event_config *config = must(event_config_new());

    /* With two descriptors, poll is quicker than telling epoll of them for each call. */
    event_config_avoid_method(config, "epoll");
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NOLOCK);
    channel->endpoint = endpoint;
    channel->address = address;
    channel->base = must(event_base_new_with_config(config));
    channel->timer = must(event_new(channel->base, -1, 0, wake, NULL));
    event_config_free(config);
    return channel;
}

static void turn_now(struct channel *channel)
{
    event_base_loop(channel->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
}

/* Waits for something to happen, and handles it. False if the call is over instead. */
static bool turn(struct channel *channel, struct recorder *recorder)
{
    int wait_ms, cancel_fd;

    if (!recorder_may_wait(recorder, &wait_ms, &cancel_fd))
        return false;

    struct timeval wait = clock_timeval((uint64_t)wait_ms);

    event_assign(channel->timer, channel->base, cancel_fd, cancel_fd >= 0 ? EV_READ : 0, wake, NULL);
    event_add(channel->timer, &wait);
    event_base_loop(channel->base, EVLOOP_ONCE);
    event_del(channel->timer);
    return true;
}

static void disconnect(struct channel *channel)
{
    pump_free(channel->pump);
    channel->pump = NULL;
    channel->socket = NULL;
    channel->session = NULL;
    channel->stream_open = channel->greeted = false;
}

void channel_free(struct channel *channel)
{
    disconnect(channel);
    event_free(channel->timer);
    event_base_free(channel->base);
    free(channel);
}

static void on_closed(void *arg, const char *why)
{
    struct channel *channel = arg;

    if (channel->answer && channel->stream_open)
        recorder_stop(channel->recorder, OUTCOME_BROKEN, "%s: %s",
                      channel->greeted ? "the connection was lost" : "the peer does not speak HTTP/2", why);
    disconnect(channel);
}

static bool is_ours(const struct channel *channel, int32_t stream_id)
{
    return channel->answer && stream_id == channel->stream_id;
}

static int on_header(UNUSED nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_len, const uint8_t *value, size_t value_len, UNUSED uint8_t flags, void *arg)
{
    struct channel *channel = arg;

    if (is_ours(channel, frame->hd.stream_id))
        grpc_answer_header(channel->answer, (struct str){ (const char *)name, name_len },
                           (struct str){ (const char *)value, value_len });
    return 0;
}

static int on_data(UNUSED nghttp2_session *session, UNUSED uint8_t flags, int32_t stream_id,
                   const uint8_t *bytes, size_t len, void *arg)
{
    struct channel *channel = arg;

    if (is_ours(channel, stream_id))
        grpc_answer_data(channel->answer, (struct str){ (const char *)bytes, len });
    return 0;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *arg)
{
    struct channel *channel = arg;
    bool has_content = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;

    channel->greeted = true;
    if (!is_ours(channel, frame->hd.stream_id) || !has_content ||
        !(frame->hd.flags & NGHTTP2_FLAG_END_STREAM))
        return 0;
    grpc_answer_end(channel->answer);
    /* A refusal may come before the whole request has left. */
    if (!nghttp2_session_get_stream_local_close(session, channel->stream_id))
        nghttp2_submit_rst_stream(session, 0, channel->stream_id, NGHTTP2_NO_ERROR);
    channel->stream_open = false;
    return 0;
}

static int on_stream_close(UNUSED nghttp2_session *session, int32_t stream_id, uint32_t code, void *arg)
{
    struct channel *channel = arg;

    if (is_ours(channel, stream_id) && channel->stream_open) {
        channel->stream_open = false;
        recorder_stop(channel->recorder, OUTCOME_BROKEN, "the stream was reset with %s",
                      nghttp2_http2_strerror(code));
    }
    return 0;
}

static ssize_t read_body(UNUSED nghttp2_session *session, int32_t stream_id, uint8_t *out, size_t room,
                         uint32_t *flags, UNUSED nghttp2_data_source *source, void *arg)
{
    struct channel *channel = arg;

    if (!is_ours(channel, stream_id))
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;

    int len = evbuffer_remove(channel->unsent, out, room);

    if (evbuffer_get_length(channel->unsent) == 0)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return len;
}

static nghttp2_session *new_session(struct channel *channel)
{
    static const nghttp2_settings_entry settings[] = {
        { NGHTTP2_SETTINGS_ENABLE_PUSH, 0 },
        { NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW_BYTES },
        { NGHTTP2_SETTINGS_MAX_FRAME_SIZE, FRAME_BYTES },
    };
    nghttp2_session_callbacks *callbacks;
    nghttp2_session *session;

    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        abort();
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    if (nghttp2_session_client_new(&session, callbacks, channel) != 0)
        abort();
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_submit_settings(session, 0, settings, COUNT(settings));
    nghttp2_session_set_local_window_size(session, 0, 0, WINDOW_BYTES);
    return session;
}

static void on_handshake(UNUSED struct bufferevent *socket, short what, void *event)
{
    *(short *)event = what;
}

static struct bufferevent *shake_hands(struct channel *channel, int fd, struct recorder *recorder)
{
    struct bufferevent *socket =
        tls_begin(channel->base, fd, channel->address, channel->endpoint->ca_file, recorder);
    struct timeval patience = clock_timeval(CONNECT_TIMEOUT_MS);
    short event = 0;

    if (!socket)
        return NULL;
    bufferevent_setcb(socket, NULL, NULL, on_handshake, &event);
    bufferevent_set_timeouts(socket, &patience, &patience);
    while (!event && turn(channel, recorder))
        continue;
    if (!event || !tls_check(socket, event, recorder)) {
        bufferevent_free(socket);
        return NULL;
    }
    bufferevent_set_timeouts(socket, NULL, NULL);
    return socket;
}

static bool ensure_connected(struct channel *channel, struct recorder *recorder)
{
    /* Nothing is read between calls, so a GOAWAY, and then the close, may be waiting. */
    for (int i = 0; i < 2 && channel->pump; i++)
        turn_now(channel);
    if (channel->pump && nghttp2_session_check_request_allowed(channel->session))
        return true;
    disconnect(channel);

    int fd = web_connect(channel->endpoint, channel->address, recorder);

    if (fd < 0)
        return false;
    channel->socket = channel->address->tls
                          ? shake_hands(channel, fd, recorder)
                          : must(bufferevent_socket_new(channel->base, fd, BEV_OPT_CLOSE_ON_FREE));
    if (!channel->socket)
        return false;
    channel->session = new_session(channel);
    channel->pump = pump_new(channel->socket, !channel->address->tls, channel->session, on_closed, channel);
    return true;
}

static int32_t submit(struct channel *channel, const char *path, const struct headers *metadata)
{
    char *full_path = xasprintf("%s%s", channel->address->prefix, path);
    nghttp2_nv *fields = NULL;
    size_t count = 0;

    PUSH(fields, count) = pump_header(":method", "POST");
    PUSH(fields, count) = pump_header(":scheme", channel->address->tls ? "https" : "http");
    PUSH(fields, count) = pump_header(":path", full_path);

    size_t authority_at = count;

    PUSH(fields, count) = pump_header(":authority", channel->address->authority);
    for (size_t i = 0; i < metadata->count; i++) {
        struct pair header = metadata->items[i];
        nghttp2_nv field = { (uint8_t *)header.name.ptr, (uint8_t *)header.value.ptr, header.name.len,
                             header.value.len, NGHTTP2_NV_FLAG_NONE };

        if (headers_is(header, STR("host"))) {
            fields[authority_at].value = field.value;
            fields[authority_at].valuelen = field.valuelen;
        } else {
            PUSH(fields, count) = field; /* nghttp2 lowers the name's case */
        }
    }

    nghttp2_data_provider body = { .read_callback = read_body };
    int32_t stream_id = nghttp2_submit_request(channel->session, NULL, fields, count, &body, NULL);

    free(fields);
    free(full_path);
    return stream_id;
}

static bool all_written(struct channel *channel)
{
    return !nghttp2_session_want_write(channel->session) &&
           evbuffer_get_length(bufferevent_get_output(channel->socket)) == 0;
}

/* The peer learns of it before this returns, one way or the other. */
static void hang_up(struct channel *channel, bool drop_connection)
{
    if (!drop_connection) {
        nghttp2_submit_rst_stream(channel->session, 0, channel->stream_id, NGHTTP2_CANCEL);
        pump_flush(channel->pump);
        for (int i = 0; i < FLUSH_TURNS && channel->pump; i++) {
            turn_now(channel);
            if (channel->pump && all_written(channel))
                return;
        }
    }
    disconnect(channel);
    turn_now(channel); /* libevent closes the socket from the loop */
}

void channel_call(struct channel *channel, const char *path, const struct headers *metadata,
                  struct evbuffer *body, const struct step *step, struct recorder *recorder)
{
    if (!ensure_connected(channel, recorder))
        return;
    channel->stream_id = submit(channel, path, metadata);
    if (channel->stream_id < 0) {
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "%s", nghttp2_strerror(channel->stream_id));
        return;
    }
    channel->answer = grpc_answer_new(step->op, recorder);
    channel->recorder = recorder;
    channel->unsent = body;
    channel->stream_open = true;
    pump_flush(channel->pump);
    while (channel->stream_open && turn(channel, recorder))
        if (channel->pump && evbuffer_get_length(body) == 0 && all_written(channel))
            recorder_sent(recorder);

    grpc_answer_free(channel->answer);
    channel->answer = NULL;
    /* A peer that has not ended the call of its own accord is not trusted with the next. */
    if (channel->stream_open)
        hang_up(channel, step->drop_connection || recorder_outcome(recorder) != OUTCOME_CANCELLED);
}
