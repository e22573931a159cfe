/* A target that lies, stalls, floods or cuts a frame gets an outcome, and neither hangs nor crashes us. */
#include "common/grpc/message.h"
#include "transport/bounds.h"
#include "transport/tests/peer.h"
#include "transport/tests/samples.h"

static const struct step cell = { .op = OP_RUN, .code = { "END", 3 } };
static const struct call brief = { .deadline_ms = 200 };
static const struct call patient = { .deadline_ms = 240000 };

static void say_nothing(struct peer *peer)
{
    peer_await_close(peer);
}

static void say_and_close(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_send(peer, peer->bytes);
}

static void http_body(struct peer *peer)
{
    peer_begin_http(peer);
    peer_send(peer, peer->bytes);
}

static void http_then_silence(struct peer *peer)
{
    http_body(peer);
    peer_await_close(peer);
}

static void repeat(struct peer *peer)
{
    while (peer_send(peer, peer->bytes))
        continue;
}

static void http_flood(struct peer *peer)
{
    peer_begin_http(peer);
    repeat(peer);
}

static void header_flood(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_send(peer, STR("HTTP/1.1 200 OK\r\n"));
    repeat(peer);
}

static void refusal_flood(struct peer *peer)
{
    peer_await(peer, STR("END"));
    peer_send(peer, STR("HTTP/1.1 500 No\r\n\r\n"));
    repeat(peer);
}

static void interim_flood(struct peer *peer)
{
    peer_await(peer, STR("END"));
    repeat(peer);
}

static void grpc_raw(struct peer *peer)
{
    peer_begin_grpc(peer);
    peer_send(peer, peer->bytes);
}

static void grpc_body(struct peer *peer)
{
    peer_begin_grpc(peer);
    peer_frame(peer, H2_DATA, 0, 1, peer->bytes);
    peer_headers(peer, H2_END_STREAM, 1, (const char *[]){ "grpc-status", "0", NULL });
}

static void grpc_without_trailers(struct peer *peer)
{
    peer_begin_grpc(peer);
    peer_frame(peer, H2_DATA, H2_END_STREAM, 1, peer->bytes);
}

static void grpc_then_silence(struct peer *peer)
{
    peer_begin_grpc(peer);
    peer_frame(peer, H2_DATA, 0, 1, peer->bytes);
    peer_await_close(peer);
}

static void grpc_flood(struct peer *peer)
{
    peer_begin_grpc(peer);
    while (peer_frame(peer, H2_DATA, 0, 1, peer->bytes))
        continue;
}

static void frame_flood(struct peer *peer)
{
    peer_begin_grpc(peer);
    repeat(peer);
}

static struct str filled(char byte)
{
    static char block[1 << 16];

    return (struct str){ memset(block, byte, sizeof(block)), sizeof(block) };
}

TEST(silence_ends_at_the_deadline)
{
    assert_ends(peer_call("http", say_nothing, STR(""), &cell, &brief), OUTCOME_NO_ANSWER, "200 ms");
    assert_ends(peer_call("grpc", say_nothing, STR(""), &cell, &brief), OUTCOME_NO_ANSWER, "200 ms");
    assert_ends(peer_call("https", say_nothing, STR(""), &cell, &brief), OUTCOME_NO_ANSWER, "200 ms");
    assert_ends(peer_call("grpcs", say_nothing, STR(""), &cell, &brief), OUTCOME_NO_ANSWER, "200 ms");
}

TEST(a_stream_that_stays_open_ends_at_the_deadline)
{
    assert_ends(peer_call("http", http_then_silence, STR(LINE_STARTED LINE_END), &cell, &brief),
                OUTCOME_NO_ANSWER, "");
    assert_ends(peer_call("grpc", grpc_then_silence, STR(MESSAGE_STARTED "\0\0\0"), &cell, &brief),
                OUTCOME_NO_ANSWER, "");
}

TEST(endless_keepalives_end_at_the_deadline)
{
    assert_ends(peer_call("http", http_flood, STR("{\"type\":\"keepalive\"}\n"), &cell, &brief),
                OUTCOME_NO_ANSWER, "");
    assert_ends(peer_call("grpc", grpc_flood, STR(MESSAGE_KEEPALIVE), &cell, &brief), OUTCOME_NO_ANSWER, "");
}

TEST(endless_control_frames_end)
{
    const struct str frames[] = {
        STR("\0\0\x08\x06\0\0\0\0\0pingping"), /* PING */
        STR("\0\0\0\x04\0\0\0\0\0"),           /* SETTINGS */
        STR("\0\0\0\0\0\0\0\0\x01"),           /* empty DATA */
        STR("\0\0\0\x7f\0\0\0\0\0"),           /* of no known type */
    };

    for (size_t i = 0; i < COUNT(frames); i++) {
        struct observation *seen = peer_call("grpc", frame_flood, frames[i], &cell, &brief);

        assert_true(seen->outcome == OUTCOME_NO_ANSWER || seen->outcome == OUTCOME_BROKEN);
        observation_free(seen);
    }
}

TEST(floods_over_http_meet_their_limits)
{
    assert_ends(peer_call("http", http_flood, filled('x'), &cell, &patient), OUTCOME_BROKEN, "line exceeds");
    assert_ends(peer_call("http", refusal_flood, filled('x'), &cell, NULL), OUTCOME_BROKEN, "reply exceeds");
    assert_ends(peer_call("http", header_flood, STR("a: b\r\n"), &cell, NULL), OUTCOME_BROKEN,
                "headers exceed");
    assert_ends(peer_call("http", header_flood, filled('x'), &cell, NULL), OUTCOME_BROKEN, "");
    assert_ends(peer_call("http", interim_flood, STR("HTTP/1.1 102 Wait\r\n\r\n"), &cell, NULL),
                OUTCOME_BROKEN, "headers exceed");
}

TEST(endless_output_meets_its_limit)
{
    struct evbuffer *event = buffer_new(), *framed = buffer_new();

    buffer_add(event, STR("\x0a\x84\x80\x04\x0a\x80\x80\x04")); /* stdout{64 KiB} */
    buffer_add(event, filled('x'));
    grpc_frame(framed, event);

    struct observation *seen = peer_call("grpc", grpc_flood, buffer_str(framed), &cell, &patient);

    assert_int_equal(seen->out.len, LIMIT_OUTPUT_BYTES);
    assert_in_range(strlen(seen->exchange), 1, 16 << 10);
    assert_ends(seen, OUTCOME_BROKEN, "output exceeds");
    evbuffer_free(event);
    evbuffer_free(framed);
}

TEST(lies_and_cuts_over_http_are_broken)
{
    const struct str answers[] = {
        STR(""),
        STR("SSH-2.0-OpenSSH\r\n"),
        STR("HTTP/1.1 200 OK\r\nContent-"),
        STR("HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n" LINE_STARTED LINE_END),
        STR("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1c\r\n" LINE_END "\r\n"),
        STR("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffffffffffffffffff\r\n"),
        STR("HTTP/1.1 200 OK\r\n\r\n<html>\n"),
        STR("HTTP/1.1 200 OK\r\n\r\n" LINE_STARTED "\n" LINE_END),
    };

    for (size_t i = 0; i < COUNT(answers); i++)
        assert_ends(peer_call("http", say_and_close, answers[i], &cell, NULL), OUTCOME_BROKEN, "");
}

TEST(a_redirect_is_not_followed)
{
    struct peer *peer = peer_start("http", say_and_close, STR("HTTP/1.1 307 Go\r\nLocation: /again\r\n\r\n"));

    assert_ends(transport_call(peer->transport, &cell, NULL), OUTCOME_INTERNAL, "");
    peer_stop(peer);
    assert_int_equal(peer->connections, 1);
    peer_free(peer);
}

TEST(lies_and_cuts_over_grpc_are_broken)
{
    const struct {
        void (*script)(struct peer *peer);
        struct str bytes;
        const char *message;
    } rows[] = {
        { say_and_close, STR("HTTP/1.1 400 Bad Request\r\n\r\n"), "does not speak HTTP/2" },
        { grpc_raw, STR(""), "connection was lost" },
        { grpc_raw, STR("\0\0\x20\0\0\0\0\0\x01half"), "connection was lost" },
        { grpc_raw, STR("\0\0\x04\x03\0\0\0\0\x01\0\0\0\x02"), "reset with INTERNAL_ERROR" },
        { grpc_raw, STR("\0\0\x08\x07\0\0\0\0\0\0\0\0\0\0\0\0\0"), "reset with REFUSED_STREAM" },
        { grpc_body, STR("\0\xff\xff\xff\xff"), "exceeds 64 MiB" },
        { grpc_body, STR("\x01\0\0\0\0"), "compressed" },
        { grpc_body, STR("\0\0\0\0\x02\x0a\x7f"), "not of its type" },
        { grpc_body, STR(MESSAGE_STARTED "\0\0\0\0\x09x"), "inside a message" },
        { grpc_without_trailers, STR(MESSAGE_STARTED MESSAGE_STDOUT MESSAGE_END), "without a gRPC status" },
    };

    for (size_t i = 0; i < COUNT(rows); i++)
        assert_ends(peer_call("grpc", rows[i].script, rows[i].bytes, &cell, NULL), OUTCOME_BROKEN,
                    rows[i].message);
}

TEST(a_stream_without_its_end_is_an_anomaly)
{
    struct observation *seen[] = {
        peer_call("http", say_and_close, STR("HTTP/1.1 200 OK\r\n\r\n"), &cell, NULL),
        peer_call("grpc", grpc_body, STR(MESSAGE_STARTED), &cell, NULL),
    };

    for (size_t i = 0; i < COUNT(seen); i++) {
        assert_non_null(seen[i]->anomalies[ANOMALY_NO_END]);
        assert_ends(seen[i], OUTCOME_OK, "");
    }
}

TEST(the_same_scripts_can_also_succeed)
{
    assert_ends(peer_call("http", http_body, STR(LINE_STARTED LINE_END), &cell, NULL), OUTCOME_OK, "");
    assert_ends(peer_call("grpc", grpc_body, STR(MESSAGE_STARTED MESSAGE_STDOUT MESSAGE_END), &cell, NULL),
                OUTCOME_OK, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silence_ends_at_the_deadline),
        cmocka_unit_test(a_stream_without_its_end_is_an_anomaly),
        cmocka_unit_test(a_stream_that_stays_open_ends_at_the_deadline),
        cmocka_unit_test(endless_keepalives_end_at_the_deadline),
        cmocka_unit_test(endless_control_frames_end),
        cmocka_unit_test(floods_over_http_meet_their_limits),
        cmocka_unit_test(endless_output_meets_its_limit),
        cmocka_unit_test(lies_and_cuts_over_http_are_broken),
        cmocka_unit_test(a_redirect_is_not_followed),
        cmocka_unit_test(lies_and_cuts_over_grpc_are_broken),
        cmocka_unit_test(the_same_scripts_can_also_succeed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
