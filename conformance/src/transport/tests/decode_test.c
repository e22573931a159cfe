/* Each dialect's bytes become the same observation, however they are split. */
#include "common/grpc/message.h"
#include "common/json.h"
#include "transport/grpc_answer.h"
#include "transport/http_stream.h"
#include "transport/tests/samples.h"

#define FRAME_START "\0\0\0\0\x1d{\"event\":{\"start\":{\"pid\":7}}}"
#define FRAME_DATA "\0\0\0\0\x28{\"event\":{\"data\":{\"stdout\":\"aMOpCg==\"}}}"
#define FRAME_END "\0\0\0\0\x21{\"event\":{\"end\":{\"exited\":true}}}"
#define FRAME_CLOSING "\x02\0\0\0\x02{}"

enum wire { LINES, FRAMES, MESSAGES };

static struct observation *decode_split(enum wire wire, struct str bytes, size_t split)
{
    struct step step = { .op = wire == FRAMES ? OP_COMMAND : OP_RUN };
    struct recorder *recorder = recorder_new(NULL, &step, NULL);
    struct http_stream stream = { .recorder = recorder, .pending = buffer_new() };
    struct grpc_answer *answer = grpc_answer_new(step.op, recorder);
    struct str pieces[] = { { bytes.ptr, split }, { bytes.ptr + split, bytes.len - split } };

    if (wire == MESSAGES) {
        grpc_answer_header(answer, STR(":status"), STR("200"));
        grpc_answer_header(answer, STR("content-type"), STR("application/grpc+proto"));
        for (size_t i = 0; i < COUNT(pieces); i++)
            grpc_answer_data(answer, pieces[i]);
        grpc_answer_header(answer, STR("grpc-status"), STR("0"));
        grpc_answer_end(answer);
    } else {
        for (size_t i = 0; i < COUNT(pieces); i++)
            (wire == LINES ? cell_lines_feed : command_frames_feed)(&stream, pieces[i]);
        (wire == LINES ? cell_lines_end : command_frames_end)(&stream);
    }
    grpc_answer_free(answer);
    evbuffer_free(stream.pending);
    return recorder_finish(recorder);
}

static struct observation *decode(enum wire wire, struct str bytes)
{
    return decode_split(wire, bytes, 0);
}

static struct str whole(enum wire wire)
{
    return wire == LINES    ? STR(LINE_STARTED LINE_STDOUT LINE_END)
           : wire == FRAMES ? STR(FRAME_START FRAME_DATA FRAME_END FRAME_CLOSING)
                            : STR(MESSAGE_STARTED MESSAGE_KEEPALIVE MESSAGE_STDOUT MESSAGE_END);
}

static size_t anomaly_count(const struct observation *seen)
{
    size_t count = 0;

    for (size_t i = 0; i < ANOMALY_COUNT; i++)
        count += seen->anomalies[i] != NULL;
    return count;
}

TEST(a_stream_may_be_split_at_any_byte)
{
    for (enum wire wire = LINES; wire <= MESSAGES; wire++) {
        for (size_t split = 0; split <= whole(wire).len; split++) {
            struct observation *seen = decode_split(wire, whole(wire), split);

            assert_str(seen->out, "hé\n");
            assert_int_equal(anomaly_count(seen), 0);
            assert_true(wire == FRAMES ? seen->has_exit_code && seen->exit_code == 0 : seen->count == 3);
            assert_ends(seen, OUTCOME_OK, "");
        }
    }
}

TEST(a_stream_cut_at_any_byte_is_noticed)
{
    for (enum wire wire = LINES; wire <= MESSAGES; wire++) {
        for (size_t len = 0; len < whole(wire).len; len++) {
            struct observation *seen = decode(wire, (struct str){ whole(wire).ptr, len });
            bool lacks_only_a_line_break = wire == LINES && len == whole(wire).len - 1;

            assert_int_equal(anomaly_count(seen) == 0, lacks_only_a_line_break);
            /* A cut between two events leaves those before it to be judged. */
            assert_true(lacks_only_a_line_break ||
                        seen->anomalies[seen->outcome == OUTCOME_OK ? ANOMALY_NO_END : ANOMALY_MALFORMED]);
            assert_ends(seen, seen->anomalies[ANOMALY_MALFORMED] ? OUTCOME_BROKEN : OUTCOME_OK, "");
        }
    }
}

TEST(a_result_looks_the_same_in_both_dialects)
{
    json_t *want =
        json_parse(STR("[{\"is_main\":true,\"text\":\"t\",\"json\":[1],\"extra\":{\"k\":\"v\"}}]"), NULL);
    struct observation *both[] = {
        decode(LINES,
               STR(LINE_STARTED "{\"type\":\"result\",\"is_main_result\":true,\"text\":\"t\",\"json\":[1],"
                                "\"png\":null,\"extra\":{\"k\":\"v\"}}\n" LINE_END)),
        decode(MESSAGES, STR(MESSAGE_STARTED "\0\0\0\0\x16\x1a\x12\x08\x01\x12\x01t\x32\x03[1]"
                                             "\x72\x06\x0a\x01k\x12\x01v\x40\x02" MESSAGE_END)),
    };

    for (size_t i = 0; i < COUNT(both); i++) {
        assert_true(json_equal(both[i]->results, want));
        assert_str(both[i]->text, "t");
        assert_ends(both[i], OUTCOME_OK, "");
    }
    json_decref(want);
}

TEST(nan_in_a_result_is_not_json)
{
    assert_ends(decode(LINES, STR(LINE_STARTED "{\"type\":\"result\",\"json\":[NaN]}\n" LINE_END)),
                OUTCOME_BROKEN, "NaN");
}

TEST(an_integer_of_any_size_is_json)
{
    assert_ends(decode(LINES, STR(LINE_STARTED
                                  "{\"type\":\"result\",\"json\":[100000000000000000000000]}\n" LINE_END)),
                OUTCOME_OK, "");
}

TEST(each_irregular_stream_has_its_one_anomaly)
{
#define LINE_ERROR(traceback) \
    "{\"type\":\"error\",\"name\":\"E\",\"value\":\"\",\"traceback\":" traceback "}\n"
    const struct {
        enum anomaly anomaly;
        enum wire wire;
        struct str bytes;
    } rows[] = {
        { ANOMALY_NO_START, LINES, STR(LINE_STDOUT LINE_END) },
        { ANOMALY_SECOND_START, LINES, STR(LINE_STARTED LINE_STARTED LINE_END) },
        { ANOMALY_NO_END, LINES, STR(LINE_STARTED) },
        { ANOMALY_AFTER_END, LINES, STR(LINE_STARTED LINE_END LINE_STDOUT) },
        { ANOMALY_SECOND_ERROR, LINES, STR(LINE_STARTED LINE_ERROR("\"\"") LINE_ERROR("\"\"") LINE_END) },
        { ANOMALY_AFTER_ERROR, LINES, STR(LINE_STARTED LINE_ERROR("\"\"") LINE_STDOUT LINE_END) },
        { ANOMALY_ANSI_TRACEBACK, LINES, STR(LINE_STARTED LINE_ERROR("\"\\u001b[31m\"") LINE_END) },
        { ANOMALY_MALFORMED, LINES, STR(LINE_STARTED LINE_ERROR("null") LINE_END) },
        { ANOMALY_NO_TIMESTAMP, LINES, STR(LINE_STARTED "{\"type\":\"stderr\",\"text\":\"\"}\n" LINE_END) },
        { ANOMALY_UNKNOWN_EVENT, LINES, STR(LINE_STARTED "{\"type\":\"new\"}\n" LINE_END) },
        { ANOMALY_LINE_SEPARATOR, LINES, STR(LINE_STARTED LINE_ERROR("\"\xe2\x80\xa8\"") LINE_END) },
        { ANOMALY_LATE_REFUSAL, FRAMES,
          STR(FRAME_START "\x02\0\0\0\x1d{\"error\":{\"code\":\"internal\"}}") },
        { ANOMALY_BAD_SEQ, MESSAGES, STR(MESSAGE_STARTED MESSAGE_END) },
        { ANOMALY_BAD_SEQ, MESSAGES, STR(MESSAGE_STARTED MESSAGE_STDOUT MESSAGE_STDOUT MESSAGE_END) },
        { ANOMALY_UNKNOWN_EVENT, MESSAGES, STR(MESSAGE_STARTED "\0\0\0\0\x04\x4a\x00\x40\x02" MESSAGE_END) },
        { ANOMALY_BAD_ID, MESSAGES, STR("\0\0\0\0\x07\x32\x03\x0a\x01x\x40\x01" MESSAGE_STDOUT MESSAGE_END) },
        { ANOMALY_BAD_UTF8, MESSAGES,
          STR(MESSAGE_STARTED "\0\0\0\0\x09\x0a\x05\x0a\x01\xc3\x10\x01\x40\x02" MESSAGE_END) },
        { ANOMALY_UNNUMBERED, MESSAGES,
          STR(MESSAGE_STARTED "\0\0\0\0\x13\x22\x11\x0a\x0fOutputTruncated\0\0\0\0\x02\x2a\x00") },
        { ANOMALY_NUMBERED_CUT, MESSAGES,
          STR(MESSAGE_STARTED "\0\0\0\0\x15\x22\x11\x0a\x0fOutputTruncated\x40\x02" MESSAGE_END) },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct observation *seen = decode(rows[i].wire, rows[i].bytes);

        if (!seen->anomalies[rows[i].anomaly] || anomaly_count(seen) != 1)
            fail_msg("wanted only %s, but:\n%s", anomaly_name(rows[i].anomaly), seen->exchange);
        observation_free(seen);
    }
}

static void add_times(struct evbuffer *buffer, struct str bytes, size_t times)
{
    while (times-- > 0)
        buffer_add(buffer, bytes);
}

TEST(small_values_cannot_take_much_memory)
{
    struct evbuffer *bytes = buffer_new(), *framed = buffer_new();

    buffer_add(bytes, STR("{\"type\":\"result\",\"json\":["));
    add_times(bytes, STR("{},{},{},{},{},{},{},{},"), 1 << 18);
    buffer_add(bytes, STR("{}]}\n"));
    assert_ends(decode(LINES, buffer_str(bytes)), OUTCOME_BROKEN, "values");

    evbuffer_drain(bytes, SIZE_MAX);
    buffer_add(bytes, STR("\x1a\x80\x80\x80\x02")); /* a result of 4 MiB, all of it empty `extra` entries */
    add_times(bytes, STR("\x72\0\x72\0\x72\0\x72\0\x72\0\x72\0\x72\0\x72\0"), 1 << 18);
    grpc_frame(framed, bytes);
    assert_ends(decode(MESSAGES, buffer_str(framed)), OUTCOME_BROKEN, "too many fields");

    add_times(bytes, STR("[[[[[[[[[["), 10000);
    assert_ends(decode(LINES, buffer_str(bytes)), OUTCOME_BROKEN, "not a JSON object");
    evbuffer_free(bytes);
    evbuffer_free(framed);
}

TEST(the_exchange_is_text_without_secrets)
{
    const struct pair header = { STR("Authorization"), STR("Bearer header-secret") };
    struct endpoint endpoint = {
        .token = "token-secret", .headers = &header, .header_count = 1, .proxy = "http://me:proxy-secret@host"
    };
    struct step step = { .op = OP_RUN };
    struct recorder *recorder = recorder_new(&endpoint, &step, NULL);

    recorder_output(recorder, SEEN_STDOUT, STR("header-secret proxy-secret \x1b[2J\r\0\xff\xc2\x9b"));
    /* One of these lies across the place where a line is cut. */
    for (int indent = 220; indent < 245; indent++)
        recorder_note(recorder, '<', "%*stoken-secret", indent, "");
    recorder_stop(recorder, OUTCOME_UNAUTHENTICATED, "token-secret is wrong");

    struct observation *seen = recorder_finish(recorder);

    assert_non_null(strstr(seen->exchange, "\"<secret> <secret> \\x1b[2J\\x0d\\x00\xef\xbf\xbd\\u009b\""));
    assert_null(strstr(seen->exchange, " tok"));
    assert_ends(seen, OUTCOME_UNAUTHENTICATED, "<secret> is wrong");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_may_be_split_at_any_byte),
        cmocka_unit_test(a_stream_cut_at_any_byte_is_noticed),
        cmocka_unit_test(a_result_looks_the_same_in_both_dialects),
        cmocka_unit_test(nan_in_a_result_is_not_json),
        cmocka_unit_test(an_integer_of_any_size_is_json),
        cmocka_unit_test(each_irregular_stream_has_its_one_anomaly),
        cmocka_unit_test(small_values_cannot_take_much_memory),
        cmocka_unit_test(the_exchange_is_text_without_secrets),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
