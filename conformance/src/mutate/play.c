/* Plays a tape through a recorder. */
#include "common/buffer.h"
#include "common/json.h"
#include "mutate/tape.h"
#include "transport/http_stream.h"

static json_t *result_line(json_t *result)
{
    json_t *line = must(json_copy(result));

    json_object_set_new(line, "type", json_string("result"));
    json_object_set(line, "is_main_result", json_object_get(result, "is_main"));
    json_object_del(line, "is_main");
    return line;
}

static json_t *line_of(const struct tape *tape, const struct beat *beat)
{
    if (beat->unknown)
        return json_pack("{s:s}", "type", "novelty");
    switch (beat->kind) {
    case SEEN_STARTED:
        return json_pack("{s:s,s:I}", "type", "number_of_executions", "execution_count",
                         (json_int_t)tape->count);
    case SEEN_STDOUT:
    case SEEN_STDERR:
        return json_pack("{s:s,s:o,s:s*}", "type", seen_kind_name(beat->kind), "text", json_text(beat->text),
                         "timestamp", beat->untimed ? NULL : "2000-01-01T00:00:00.000000+00:00");
    case SEEN_RESULT:
        return result_line(beat->result);
    case SEEN_ERROR:
        return json_pack("{s:s,s:o,s:o,s:o}", "type", "error", "name", json_text(beat->name), "value",
                         json_text(beat->value), "traceback", json_text(beat->traceback));
    case SEEN_END:
        return json_pack("{s:s}", "type", "end_of_execution");
    default:
        return json_pack("{s:s}", "type", "keepalive");
    }
}

static void play_lines(const struct tape *tape, struct recorder *recorder)
{
    struct http_stream stream = { .recorder = recorder, .pending = buffer_new() };
    json_t *nulls = must(json_pack("{s:n,s:n,s:n,s:n,s:n,s:n,s:n,s:n}", "text", "html", "png", "json", "data",
                                   "chart", "extra", "name"));

    for (size_t i = 0; i < tape->beat_count; i++) {
        json_t *line = must(line_of(tape, &tape->beats[i]));
        struct evbuffer *text = buffer_new();

        if (tape->null_fields)
            json_object_update_missing(line, nulls);
        if (tape->unknown_field)
            json_object_set_new(line, "novelty", json_pack("{s:[i]}", "type", 1));
        json_append(text, line, JSON_ENSURE_ASCII);
        if (!tape->unended_line || i + 1 < tape->beat_count || tape->message.ptr)
            buffer_add(text, STR("\n"));
        cell_lines_feed(&stream, buffer_str(text));
        evbuffer_free(text);
        json_decref(line);
    }
    if (!tape->message.ptr)
        cell_lines_end(&stream);
    evbuffer_free(stream.pending);
    json_decref(nulls);
}

static void play_beat(const struct tape *tape, const struct beat *beat, struct recorder *recorder)
{
    switch (beat->kind) {
    case SEEN_STARTED:
        recorder_started(recorder, tape->id, tape->count);
        break;
    case SEEN_STDOUT:
    case SEEN_STDERR:
        recorder_output(recorder, beat->kind, beat->text);
        if (beat->untimed)
            recorder_anomaly(recorder, ANOMALY_NO_TIMESTAMP, "a chunk has no timestamp");
        break;
    case SEEN_RESULT:
        recorder_result(recorder, json_incref(beat->result), 0);
        break;
    case SEEN_ERROR:
        recorder_error(recorder, beat->name, beat->value, beat->traceback);
        break;
    case SEEN_END:
        if (tape->request.op == OP_COMMAND)
            recorder_exit(recorder, tape->exit_code);
        else
            recorder_end(recorder, tape->count);
        break;
    default:
        recorder_keepalive(recorder);
    }
}

/* Events are numbered anew, as an agent that had made the edit itself would number them. */
static void play_beats(const struct tape *tape, struct recorder *recorder)
{
    uint64_t seq = tape->first_seq;

    for (const struct beat *beat = tape->beats; beat < tape->beats + tape->beat_count; beat++) {
        if (tape->dialect == DIALECT_GRPC && (tape->request.op != OP_COMMAND || !beat->unnumbered))
            recorder_seq(recorder, beat->unnumbered ? 0 : seq++);
        play_beat(tape, beat, recorder);
    }
}

struct observation *tape_play(const struct tape *tape)
{
    static const struct endpoint nowhere;
    static const struct call quiet = { .quiet = true };
    struct recorder *recorder = recorder_new(&nowhere, &tape->request, &quiet);

    recorder_status(recorder, tape->status);
    if (tape->dialect == DIALECT_HTTP && tape->request.op == OP_RUN)
        play_lines(tape, recorder);
    else if (tape->beat_count > 0)
        play_beats(tape, recorder);
    if (tape->reply)
        recorder_reply(recorder, json_incref(tape->reply));
    if (tape->message.ptr)
        recorder_stop(recorder, tape->outcome, "%s", tape->message.ptr);
    recorder_closed(recorder);
    recorder_elapsed(recorder, tape->elapsed_ns);

    struct observation *seen = recorder_finish(recorder);

    seen->started_ns = tape->started_ns;
    seen->output_ns = seen->output_ns ? tape->output_ns : 0;
    return seen;
}
