#include "mutate/tape.h"

#include "common/buffer.h"
#include "common/utf8.h"

static struct str keep(struct tape *tape, struct str text)
{
    return (struct str){ text.ptr ? arena_dup(tape->arena, text) : NULL, text.len };
}

json_t *tape_hold(struct tape *tape, json_t *value)
{
    if (value)
        json_array_append_new(tape->held, value);
    return value;
}

void tape_add(struct tape *tape, struct beat beat)
{
    PUSH(tape->beats, tape->beat_count) = beat;
}

static void add_events(struct tape *tape, const struct observation *seen)
{
    const char *out = seen->out.ptr, *err = seen->err.ptr;
    size_t results = 0;

    for (const struct seen_event *event = seen->events; event < seen->events + seen->event_count; event++) {
        struct beat beat = { .kind = event->kind, .unnumbered = event->seq == 0 };

        if (event->kind == SEEN_STDOUT || event->kind == SEEN_STDERR) {
            const char **from = event->kind == SEEN_STDOUT ? &out : &err;

            beat.text = keep(tape, (struct str){ *from, event->bytes });
            *from += event->bytes;
        } else if (event->kind == SEEN_RESULT) {
            beat.result = tape_hold(tape, json_incref(json_array_get(seen->results, results++)));
        } else if (event->kind == SEEN_ERROR) {
            beat.name = keep(tape, seen->error.name);
            beat.value = keep(tape, seen->error.value);
            beat.traceback = keep(tape, seen->error.traceback);
        }
        tape_add(tape, beat);
    }
}

struct tape *tape_new(const struct observation *seen, const struct step *request, enum dialect dialect)
{
    struct tape *tape = NEW(struct tape);

    *tape = (struct tape){
        .dialect = dialect,
        .request = { .op = request->op, .from_seq = request->from_seq },
        .outcome = seen->outcome,
        .status = seen->status,
        .count = seen->count,
        .first_seq = seen->first_seq,
        .exit_code = seen->exit_code,
        .elapsed_ns = seen->elapsed_ns,
        .started_ns = seen->started_ns,
        .output_ns = seen->output_ns,
        .arena = arena_new(),
        .held = json_array(),
    };
    tape->message = keep(tape, seen->message);
    tape->id = keep(tape, seen->id);
    tape->reply = tape_hold(tape, json_incref(seen->reply));
    add_events(tape, seen);
    return tape;
}

struct tape *tape_copy(const struct tape *tape)
{
    struct tape *copy = NEW(struct tape);

    *copy = *tape;
    copy->beats = NULL;
    copy->beat_count = 0;
    copy->arena = arena_new();
    copy->held = json_array();
    for (size_t i = 0; i < tape->beat_count; i++)
        tape_add(copy, tape->beats[i]);
    return copy;
}

void tape_free(struct tape *tape)
{
    if (!tape)
        return;
    free(tape->beats);
    json_decref(tape->held);
    arena_free(tape->arena);
    free(tape);
}

const struct beat *tape_rewind(struct tape *tape, size_t *count)
{
    const struct beat *beats = arena_adopt(tape->arena, tape->beats);

    *count = tape->beat_count;
    tape->beats = NULL;
    tape->beat_count = 0;
    return beats;
}

void tape_add_text(struct tape *tape, struct beat beat, struct str text, size_t max)
{
    enum { LONGEST_CHARACTER = 4 };

    while (text.len > 0) {
        beat.text = utf8_prefix(text, max);
        if (beat.text.len == 0)
            beat.text = utf8_prefix(text, LONGEST_CHARACTER);
        if (beat.text.len == 0)
            beat.text = text;
        tape_add(tape, beat);
        text = (struct str){ text.ptr + beat.text.len, text.len - beat.text.len };
    }
}

struct str tape_text(struct tape *tape, enum seen_kind stream)
{
    struct evbuffer *joined = buffer_new();

    for (size_t i = 0; i < tape->beat_count; i++)
        if (tape->beats[i].kind == stream)
            buffer_add(joined, tape->beats[i].text);

    struct str text = keep(tape, buffer_str(joined));

    evbuffer_free(joined);
    return text;
}
