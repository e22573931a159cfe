/* What travels, and when a call hangs up, stalls or reconnects. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/json.h"
#include "transport/tests/peer.h"
#include "transport/tests/samples.h"

#define HTTP_WHOLE "HTTP/1.1 200 OK\r\nContent-Length: 80\r\n\r\n" LINE_STARTED LINE_END

static const struct step cell = { .op = OP_RUN, .code = { "END", 3 } };

static void await_latch(const struct latch *latch)
{
    assert_int_equal(poll(&(struct pollfd){ .fd = latch_fd(latch), .events = POLLIN }, 1, 60000), 1);
}

static bool has_received(struct peer *peer, const char *text)
{
    struct str all = buffer_str(peer->received);

    return memmem(all.ptr, all.len, text, strlen(text)) != NULL;
}

static void http_until_hang_up(struct peer *peer)
{
    peer_begin_http(peer);
    peer_send(peer, STR(LINE_STARTED));
    peer_await_close(peer);
    latch_set(peer->reached);
}

/* Until `bytes` come, or else the close. */
static void grpc_until_hang_up(struct peer *peer)
{
    peer_begin_grpc(peer);
    peer_frame(peer, H2_DATA, 0, 1, STR(MESSAGE_STARTED));
    peer_await(peer, peer->bytes);
    latch_set(peer->reached);
}

/* The handle is left open and idle, so the peer can only know if the hang-up has really left. */
static void assert_hangs_up(struct peer *peer, const struct step *step, const struct call *call,
                            enum outcome outcome)
{
    assert_ends(transport_call(peer->transport, step, call), outcome, "hung up");
    await_latch(peer->reached);
    peer_free(peer);
}

TEST(a_hang_up_reaches_the_peer_at_once)
{
    struct step step = { .op = OP_RUN, .code = STR("END"), .hang_up_at = PROGRESS_STARTED };
    struct str reset = STR("\0\0\x04\x03\0\0\0\0\x01\0\0\0\x08");

    assert_hangs_up(peer_start("http", http_until_hang_up, STR("")), &step, NULL, OUTCOME_CANCELLED);
    assert_hangs_up(peer_start("grpc", grpc_until_hang_up, reset), &step, NULL, OUTCOME_CANCELLED);
    step.drop_connection = true;
    assert_hangs_up(peer_start("grpc", grpc_until_hang_up, STR("never")), &step, NULL, OUTCOME_CANCELLED);
}

TEST(over_http_the_client_keeps_the_timeout)
{
    struct step step = { .op = OP_RUN, .code = STR("END"), .timeout_ms = 500 };

    assert_hangs_up(peer_start("http", http_until_hang_up, STR("")), &step, NULL, OUTCOME_TIMED_OUT);
}

struct canceller {
    struct latch *started, *cancel;
};

static void note_start(void *arg, enum progress progress, UNUSED const char *execution_id)
{
    if (progress == PROGRESS_STARTED)
        latch_set(((struct canceller *)arg)->started);
}

static void *cancel_once_started(void *arg)
{
    struct canceller *canceller = arg;

    poll(&(struct pollfd){ .fd = latch_fd(canceller->started), .events = POLLIN }, 1, -1);
    latch_set(canceller->cancel);
    return NULL;
}

TEST(another_thread_can_cancel_a_call_or_a_stall)
{
    for (int i = 0; i < 4; i++) {
        struct canceller canceller = { latch_new(), latch_new() };
        struct step step = { .op = OP_RUN,
                             .code = STR("END"),
                             .stall_at = i / 2 ? PROGRESS_STARTED : PROGRESS_NONE };
        /* No deadline comes before the test's own, so only the latch can wake the call. */
        struct call call = { .deadline_ms = UINT64_MAX,
                             .cancel = canceller.cancel,
                             .on_progress = note_start,
                             .arg = &canceller };
        struct peer *peer = i % 2 ? peer_start("http", http_until_hang_up, STR(""))
                                  : peer_start("grpc", grpc_until_hang_up, STR("\0\0\x04\x03"));
        pthread_t thread;

        pthread_create(&thread, NULL, cancel_once_started, &canceller);
        assert_hangs_up(peer, &step, &call, OUTCOME_CANCELLED);
        pthread_join(thread, NULL);
        latch_free(canceller.started);
        latch_free(canceller.cancel);
    }
}

/* Writes until the socket's buffers are full, which they only stay if the client has stopped reading. */
static void fill_then_end(struct peer *peer)
{
    struct pollfd room = { .fd = peer->fd, .events = POLLOUT };
    char padded[4096];

    memset(padded, ' ', sizeof(padded));
    peer_begin_http(peer);
    peer_send(peer, STR(LINE_STARTED));
    while (poll(&room, 1, 100) == 1 && peer_send(peer, (struct str){ padded, sizeof(padded) }))
        continue;
    latch_set(peer->reached);
    peer_send(peer, STR(LINE_END));
}

TEST(a_stalled_reader_goes_on_when_resumed)
{
    struct peer *peer = peer_start("http", fill_then_end, STR(""));
    struct step step = { .op = OP_RUN, .code = STR("END"), .stall_at = PROGRESS_STARTED };

    assert_ends(transport_call(peer->transport, &step, &(struct call){ .resume = peer->reached }), OUTCOME_OK,
                "");
    peer_free(peer);
}

static void answer_twice_then_close(struct peer *peer)
{
    for (int i = 0; i < 2 && peer_await(peer, STR("END")); i++)
        peer_send(peer, STR(HTTP_WHOLE));
    peer_await(peer, STR("END"));
}

TEST(http_keeps_its_connection_and_never_sends_a_cell_twice)
{
    struct peer *peer = peer_start("http", answer_twice_then_close, STR(""));

    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_OK, "");
    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_OK, "");
    assert_int_equal(peer->connections, 1);
    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_BROKEN, "no answer");
    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_OK, "");
    peer_free(peer);
}

static void refuse_twice_then_leave(struct peer *peer)
{
    const char *const refusal[] = { ":status",          "200",          "content-type",
                                    "application/grpc", "grpc-status",  "12",
                                    "grpc-message",     "no est%C3%A1", NULL };

    peer_frame(peer, H2_SETTINGS, 0, 0, STR(""));
    for (uint32_t stream = 1; stream <= 3 && peer_await(peer, STR("END")); stream += 2)
        peer_headers(peer, H2_END_STREAM, stream, refusal);
    peer_frame(peer, H2_GOAWAY, 0, 0, STR("\0\0\0\x03\0\0\0\0"));
    shutdown(peer->fd, SHUT_WR);
    latch_set(peer->reached);
}

TEST(grpc_keeps_its_connection_until_the_peer_leaves)
{
    struct peer *peer = peer_start("grpc", refuse_twice_then_leave, STR(""));

    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_UNIMPLEMENTED, "no está");
    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_UNIMPLEMENTED, "no está");
    assert_int_equal(peer->connections, 1);
    await_latch(peer->reached);
    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_UNIMPLEMENTED, "no está");
    assert_int_equal(peer->connections, 2);
    peer_free(peer);
}

static void answer_once(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_send(peer, peer->bytes);
}

TEST(a_wrong_token_replaces_one_among_the_headers)
{
    const struct pair headers[] = { { STR("e2b-traffic-access-token"), STR("from-a-header") },
                                    { STR("X-Zone"), STR("7") } };
    struct peer *peer = peer_start("http", answer_once, STR(HTTP_WHOLE));

    peer->endpoint.token = "from-the-target";
    peer->endpoint.headers = headers;
    peer->endpoint.header_count = COUNT(headers);
    assert_ends(
        transport_call(peer->transport, &(struct step){ .code = STR("END"), .token = TOKEN_WRONG }, NULL),
        OUTCOME_OK, "");
    peer_stop(peer);
    assert_true(has_received(peer, "X-Access-Token: ") && has_received(peer, "X-Zone: 7\r\n"));
    assert_false(has_received(peer, "from-"));
    peer_free(peer);
}

TEST(a_header_cannot_smuggle_another)
{
    const struct pair header = { STR("X-Note"), STR("a\r\nX-Admin: 1") };
    struct step step = { .op = OP_HEALTH, .headers = &header, .header_count = 1 };

    assert_ends(peer_call("http", answer_once, STR(""), &step, NULL), OUTCOME_UNREACHABLE, "X-Note");
    assert_ends(peer_call("grpc", answer_once, STR(""), &step, NULL), OUTCOME_UNREACHABLE, "X-Note");
}

TEST(a_context_id_stays_one_segment_of_the_path)
{
    struct peer *peer = peer_start("http", answer_once, STR("HTTP/1.1 404 No\r\n\r\n{\"detail\":\"gone\"}"));
    struct step step = { .op = OP_REMOVE_CONTEXT, .context = STR("../a b?END") };

    assert_ends(transport_call(peer->transport, &step, NULL), OUTCOME_NOT_FOUND, "gone");
    peer_stop(peer);
    assert_true(has_received(peer, "DELETE /contexts/..%2Fa%20b%3FEND HTTP/1.1"));
    peer_free(peer);
}

TEST(the_run_hook_carries_the_digest_of_the_decoded_token)
{
    struct peer *peer =
        peer_start("http", answer_once, STR("HTTP/1.1 503 Wait\r\n\r\n{\"outcome\":\"warming\"}"));

    peer->endpoint.hooks_url = peer->url;
    peer->endpoint.token = "YWJj"; /* abc */
    peer->endpoint.sandbox_id = "END";

    struct observation *seen =
        transport_call(peer->transport, &(struct step){ .op = OP_HOOK, .name = "run" }, NULL);

    assert_str(json_get_str(seen->reply, "outcome"), "warming");
    assert_ends(seen, OUTCOME_UNAVAILABLE, "");
    peer_stop(peer);
    assert_true(has_received(peer, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
    assert_false(has_received(peer, "YWJj"));
    peer_free(peer);
}

TEST(a_bad_address_is_unreachable)
{
    const char *const urls[] = { "", "ftp://127.0.0.1", "http://", "http://me:pw@127.0.0.1",
                                 "grpc://127.0.0.1:99999" };

    for (size_t i = 0; i < COUNT(urls); i++) {
        struct endpoint endpoint = { .url = urls[i] };
        struct transport *transport = transport_open(&endpoint);

        assert_ends(transport_call(transport, &cell, NULL), OUTCOME_UNREACHABLE, "SCHEME://HOST");
        transport_close(transport);
    }
}

TEST(the_journal_gives_each_whole_line_once)
{
    char path[] = "/tmp/cellcheck-journal-XXXXXX";
    int fd = mkstemp(path);
    struct endpoint endpoint = { .journal_path = path };
    const char *const pieces[] = { "{\"n\":1}\n{\"n\"", ":2}\n" };

    dprintf(fd, "{\"n\":0}\n");

    struct transport *transport = transport_open(&endpoint);

    for (size_t i = 0; i < COUNT(pieces); i++) {
        dprintf(fd, "%s", pieces[i]);

        struct observation *seen = transport_call(transport, &(struct step){ .op = OP_JOURNAL }, NULL);

        assert_int_equal(json_array_size(seen->reply), 1);
        assert_int_equal(json_integer_value(json_object_get(json_array_get(seen->reply, 0), "n")), i + 1);
        assert_ends(seen, OUTCOME_OK, "");
    }
    transport_close(transport);
    close(fd);
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hang_up_reaches_the_peer_at_once),
        cmocka_unit_test(over_http_the_client_keeps_the_timeout),
        cmocka_unit_test(another_thread_can_cancel_a_call_or_a_stall),
        cmocka_unit_test(a_stalled_reader_goes_on_when_resumed),
        cmocka_unit_test(http_keeps_its_connection_and_never_sends_a_cell_twice),
        cmocka_unit_test(grpc_keeps_its_connection_until_the_peer_leaves),
        cmocka_unit_test(a_wrong_token_replaces_one_among_the_headers),
        cmocka_unit_test(a_header_cannot_smuggle_another),
        cmocka_unit_test(a_context_id_stays_one_segment_of_the_path),
        cmocka_unit_test(the_run_hook_carries_the_digest_of_the_decoded_token),
        cmocka_unit_test(a_bad_address_is_unreachable),
        cmocka_unit_test(the_journal_gives_each_whole_line_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
