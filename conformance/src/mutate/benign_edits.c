/* Differences in an answer that the real SDKs accept. */
#include "mutate/edit.h"

enum { HTTP_SUCCESS = 200, HTTP_CREATED = 201, HTTP_NO_CONTENT = 204 };

static bool is_output(const struct beat *beat)
{
    return beat->kind == SEEN_STDOUT || beat->kind == SEEN_STDERR;
}

static void split_chunks(struct tape *tape, UNUSED const struct edit *edit)
{
    enum { PIECES = 8 };
    size_t count;
    const struct beat *beats = tape_rewind(tape, &count);

    for (size_t i = 0; i < count; i++) {
        if (is_output(&beats[i]))
            tape_add_text(tape, beats[i], beats[i].text, 1 + beats[i].text.len / PIECES);
        else
            tape_add(tape, beats[i]);
    }
}

static void join_chunks(struct tape *tape, UNUSED const struct edit *edit)
{
    edit_set_stream(tape, SEEN_STDOUT, tape_text(tape, SEEN_STDOUT));
    edit_set_stream(tape, SEEN_STDERR, tape_text(tape, SEEN_STDERR));
}

/* In each run of output, the stream `kind` comes before the other. */
static void put_first(struct tape *tape, const struct edit *edit)
{
    size_t count;
    const struct beat *beats = tape_rewind(tape, &count);

    for (size_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count && is_output(&beats[end]))
            end++;
        for (int first = 1; first >= 0; first--)
            for (size_t i = start; i < end; i++)
                if ((beats[i].kind == edit->kind) == first)
                    tape_add(tape, beats[i]);
        if (end < count)
            tape_add(tape, beats[end]);
    }
}

static void add_before_each(struct tape *tape, struct beat added)
{
    size_t count;
    const struct beat *beats = tape_rewind(tape, &count);

    for (size_t i = 0; i < count; i++) {
        tape_add(tape, added);
        tape_add(tape, beats[i]);
    }
}

static void add_keepalives(struct tape *tape, UNUSED const struct edit *edit)
{
    add_before_each(tape, (struct beat){ .kind = SEEN_KEEPALIVE, .unnumbered = true });
}

/* Rayito's SDK refuses these, so they are benign only among E2B's lines. */
static void add_unknown_events(struct tape *tape, UNUSED const struct edit *edit)
{
    if (tape->request.op == OP_RUN)
        add_before_each(tape, (struct beat){ .unknown = true });
}

static bool is_whole_cell(const struct tape *tape)
{
    return tape->request.op == OP_RUN && tape->beat_count > 1 && tape->beats[0].kind == SEEN_STARTED &&
           tape->beats[tape->beat_count - 1].kind == SEEN_END;
}

static void delay_count(struct tape *tape, size_t place)
{
    struct beat count = tape->beats[0];

    for (size_t i = 0; i < place; i++)
        tape->beats[i] = tape->beats[i + 1];
    tape->beats[place] = count;
}

static void put_count_second(struct tape *tape, UNUSED const struct edit *edit)
{
    if (is_whole_cell(tape) && tape->beat_count > 2)
        delay_count(tape, 1);
}

static void put_count_last(struct tape *tape, UNUSED const struct edit *edit)
{
    if (is_whole_cell(tape))
        delay_count(tape, tape->beat_count - 2);
}

static void drop_end(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->beat_count -= is_whole_cell(tape);
}

static void vary_status(struct tape *tape, UNUSED const struct edit *edit)
{
    enum operation op = tape->request.op;

    if (tape->status == HTTP_SUCCESS && op != OP_COMMAND)
        tape->status = op == OP_RESTART_CONTEXT || op == OP_REMOVE_CONTEXT ? HTTP_NO_CONTENT : HTTP_CREATED;
}

static void add_unknown_fields(struct tape *tape, UNUSED const struct edit *edit)
{
    json_t *context;
    size_t i;

    tape->unknown_field = true;
    tape->reply = tape_hold(tape, json_deep_copy(tape->reply));
    json_object_set_new(tape->reply, "novelty", json_true());
    json_array_foreach(tape->reply, i, context)
        json_object_set_new(context, "novelty", json_true());
}

static void add_null_fields(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->null_fields = true;
}

static void drop_last_newline(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->unended_line = true;
}

const struct edit benign_edits[] = {
    { "chunks", "split", ON_EVERYTHING, .answer = split_chunks },
    { "chunks", "join", ON_EVERYTHING, .answer = join_chunks },
    { "stdout", "first", ON_EVERYTHING, put_first, .kind = SEEN_STDOUT },
    { "stderr", "first", ON_EVERYTHING, put_first, .kind = SEEN_STDERR },
    { "keepalive", "everywhere", ON_EVERYTHING, .answer = add_keepalives },
    { "unknown_event", "everywhere", ON_EVERYTHING, add_unknown_events, .http_only = true },
    { "unknown_field", "everywhere", ON_EVERYTHING, add_unknown_fields, .http_only = true },
    { "absent_field", "null", ON_EVERYTHING, add_null_fields, .http_only = true },
    { "last_newline", "drop", ON_EVERYTHING, drop_last_newline, .http_only = true },
    { "status", "201_or_204", ON_EVERYTHING, vary_status, .http_only = true },
    { "count", "second", ON_EVERYTHING, put_count_second, .http_only = true, .may_warn = true },
    { "count", "last", ON_EVERYTHING, put_count_last, .http_only = true, .may_warn = true },
    { "end", "drop", ON_EVERYTHING, drop_end, .http_only = true, .may_warn = true },
    { 0 },
};
