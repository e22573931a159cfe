/* Ways to spoil an answer. */
#include <string.h>

#include "common/json.h"
#include "mutate/edit.h"

enum { CHUNK_BYTES = 64 << 10, HTTP_SUCCESS = 200, HTTP_FAILURE = 500, GRPC_FAILURE = 13 };

/* The parts `result` and `display` are the main result and the others. */
static bool selects(const struct edit *edit, const struct beat *beat)
{
    bool is_main = json_is_true(json_object_get(beat->result, "is_main"));

    return beat->kind == edit->kind && strcmp(edit->part, is_main ? "display" : "result") != 0;
}

static void put_copies(struct tape *tape, const struct edit *edit, size_t copies)
{
    size_t count;
    const struct beat *beats = tape_rewind(tape, &count);

    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < (selects(edit, &beats[i]) ? copies : 1); j++)
            tape_add(tape, beats[i]);
}

static void drop(struct tape *tape, const struct edit *edit)
{
    put_copies(tape, edit, 0);
}

static void repeat(struct tape *tape, const struct edit *edit)
{
    put_copies(tape, edit, 2);
}

/* The index of the first such event from `from` on, or the count of all. */
static size_t find(const struct tape *tape, const struct edit *edit, size_t from)
{
    while (from < tape->beat_count && !selects(edit, &tape->beats[from]))
        from++;
    return from;
}

static void exchange(struct tape *tape, size_t a, size_t b)
{
    if (a >= tape->beat_count || b >= tape->beat_count)
        return;
    struct beat kept = tape->beats[a];

    tape->beats[a] = tape->beats[b];
    tape->beats[b] = kept;
}

static void swap_two(struct tape *tape, const struct edit *edit)
{
    size_t first = find(tape, edit, 0);

    exchange(tape, first, find(tape, edit, first + 1));
}

/* With the event before it, or if there is none, the one after. */
static void swap_with_neighbour(struct tape *tape, const struct edit *edit)
{
    size_t at = find(tape, edit, 0);

    exchange(tape, at, at > 0 ? at - 1 : 1);
}

/* The stream closes cleanly where the event should have come. */
static void close_before(struct tape *tape, const struct edit *edit)
{
    tape->beat_count = find(tape, edit, 0);
}

void edit_set_stream(struct tape *tape, enum seen_kind stream, struct str text)
{
    size_t count;
    const struct beat *beats = tape_rewind(tape, &count);

    for (size_t i = 0; i < count; i++) {
        if (beats[i].kind != stream) {
            tape_add(tape, beats[i]);
            continue;
        }
        tape_add_text(tape, beats[i], text, CHUNK_BYTES);
        text = STR("");
    }
}

static void edit_stream(struct tape *tape, const struct edit *edit)
{
    struct str text = tape_text(tape, edit->kind), edited = edit->text(tape->arena, text);

    if (!str_eq(text, edited))
        edit_set_stream(tape, edit->kind, edited);
}

static void move_to_other_stream(struct tape *tape, const struct edit *edit)
{
    for (size_t i = find(tape, edit, 0); i < tape->beat_count; i = find(tape, edit, i + 1))
        tape->beats[i].kind = edit->kind == SEEN_STDOUT ? SEEN_STDERR : SEEN_STDOUT;
}

static void drop_timestamp(struct tape *tape, const struct edit *edit)
{
    for (size_t i = find(tape, edit, 0); i < tape->beat_count; i = find(tape, edit, i + 1))
        tape->beats[i].untimed = true;
}

/* Edits every text in the value, and adds one to every whole number. */
static void edit_leaves(struct tape *tape, json_t *value, text_edit *edit)
{
    const char *key;
    json_t *item;
    size_t i;

    if (json_is_string(value)) {
        struct str text = edit(tape->arena, json_str(value));

        json_string_setn_nocheck(value, text.ptr, text.len);
    } else if (json_is_integer(value) && json_integer_value(value) < INT32_MAX) {
        json_integer_set(value, json_integer_value(value) + 1);
    }
    json_array_foreach(value, i, item)
        edit_leaves(tape, item, edit);
    json_object_foreach(value, key, item)
        edit_leaves(tape, item, edit);
}

static void edit_member(struct tape *tape, json_t *object, const struct edit *edit)
{
    json_t *member = json_object_get(object, edit->field);

    if (json_is_boolean(member))
        json_object_set_new(object, edit->field, json_boolean(json_is_false(member)));
    else if (edit->text)
        edit_leaves(tape, member, edit->text);
    else if (strcmp(edit->field, "extra") == 0)
        json_object_clear(member);
    else
        json_object_del(object, edit->field);
}

static void edit_results(struct tape *tape, const struct edit *edit)
{
    for (size_t i = find(tape, edit, 0); i < tape->beat_count; i = find(tape, edit, i + 1)) {
        tape->beats[i].result = tape_hold(tape, json_deep_copy(tape->beats[i].result));
        edit_member(tape, tape->beats[i].result, edit);
    }
}

static void edit_errors(struct tape *tape, const struct edit *edit)
{
    for (size_t i = find(tape, edit, 0); i < tape->beat_count; i = find(tape, edit, i + 1)) {
        struct beat *beat = &tape->beats[i];
        struct str *text = strcmp(edit->field, "name") == 0    ? &beat->name
                           : strcmp(edit->field, "value") == 0 ? &beat->value
                                                               : &beat->traceback;

        *text = edit->text(tape->arena, *text);
    }
}

static void alter_count(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->count++;
}

static void alter_exit_code(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->exit_code++;
}

static void drop_exit_code(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->exit_code = 0;
}

static void edit_contexts(struct tape *tape, const struct edit *edit)
{
    json_t *context;
    size_t i;

    tape->reply = tape_hold(tape, json_deep_copy(tape->reply));
    edit_member(tape, tape->reply, edit);
    json_array_foreach(tape->reply, i, context)
        edit_member(tape, context, edit);
}

static void edit_list(struct tape *tape, const struct edit *edit)
{
    json_t *list = tape->reply = tape_hold(tape, json_copy(tape->reply));
    size_t last = json_array_size(list) - 1;

    if (strcmp(edit->verb, "repeat") == 0)
        json_array_append(list, json_array_get(list, last));
    else if (strcmp(edit->verb, "swap") == 0 && json_array_insert(list, 0, json_array_get(list, last)) == 0)
        json_array_remove(list, last + 1);
    else if (strcmp(edit->verb, "cut") == 0)
        json_array_remove(list, last);
    else
        json_array_clear(list);
}

static void fail_inside(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->beat_count = 0;
    tape->reply = NULL;
    tape->outcome = OUTCOME_INTERNAL;
    tape->message = tape->message.ptr ? tape->message : STR("failed");
    tape->status = tape->dialect == DIALECT_HTTP ? HTTP_FAILURE : GRPC_FAILURE;
}

/* The refusal becomes a success with nothing in it. */
static void succeed(struct tape *tape, UNUSED const struct edit *edit)
{
    tape->message = (struct str){ 0 };
    tape->status = tape->dialect == DIALECT_HTTP ? HTTP_SUCCESS : 0;
    tape->first_seq = 1;
    if (operation_streams(tape->request.op) && tape->beat_count == 0) {
        tape_add(tape, (struct beat){ .kind = SEEN_STARTED });
        tape_add(tape, (struct beat){ .kind = SEEN_END });
    }
}

#define CELLS (ON_CELLS | ON_REATTACH)
#define STREAMS (CELLS | ON_COMMANDS)
// clang-format off
#define EVENT(part, on, event) \
    { part, "drop", on, drop, .kind = (event) }, \
    { part, "repeat", on, repeat, .kind = (event) }, \
    { part, "swap", on, swap_with_neighbour, .kind = (event) }
#define OUTPUT(part, event) \
    { part, "drop", STREAMS, edit_stream, .kind = (event), .text = text_drop }, \
    { part, "repeat", STREAMS, edit_stream, .kind = (event), .text = text_repeat }, \
    { part, "cut", STREAMS, edit_stream, .kind = (event), .text = text_cut }, \
    { part, "swap", STREAMS, edit_stream, .kind = (event), .text = text_swap }, \
    { part, "alter", STREAMS, edit_stream, .kind = (event), .text = text_alter }, \
    { part, "move", STREAMS, move_to_other_stream, .kind = (event) }, \
    { part ".timestamp", "drop", ON_GOOD_CELLS, drop_timestamp, .kind = (event) }
#define RESULT(part) \
    { part, "drop", CELLS, drop, .kind = SEEN_RESULT }, \
    { part, "repeat", CELLS, repeat, .kind = SEEN_RESULT }, \
    { part, "cut", CELLS, edit_results, .kind = SEEN_RESULT, .field = "text", .text = text_cut }, \
    { part, "alter", CELLS, edit_results, .kind = SEEN_RESULT, .field = "text", .text = text_alter }, \
    { part, "move", CELLS, edit_results, .kind = SEEN_RESULT, .field = "is_main" }
#define RESULT_FIELD(name) \
    { "result." name, "drop", ON_GOOD_CELLS, edit_results, .kind = SEEN_RESULT, .field = (name) }, \
    { "result." name, "cut", ON_GOOD_CELLS, edit_results, .kind = SEEN_RESULT, .field = (name), .text = text_cut }, \
    { "result." name, "alter", ON_GOOD_CELLS, edit_results, .kind = SEEN_RESULT, .field = (name), .text = text_alter }
#define ERROR_FIELD(name) \
    { "error." name, "drop", ON_CELLS, edit_errors, .kind = SEEN_ERROR, .field = (name), .text = text_drop }, \
    { "error." name, "cut", ON_CELLS, edit_errors, .kind = SEEN_ERROR, .field = (name), .text = text_cut }, \
    { "error." name, "alter", ON_CELLS, edit_errors, .kind = SEEN_ERROR, .field = (name), .text = text_alter }
#define CONTEXT_FIELD(name) \
    { name, "drop", ON_CREATION | ON_LISTS, edit_contexts, .field = (name), .text = text_drop }, \
    { name, "cut", ON_CREATION | ON_LISTS, edit_contexts, .field = (name), .text = text_cut }, \
    { name, "alter", ON_CREATION | ON_LISTS, edit_contexts, .field = (name), .text = text_alter }
// clang-format on

const struct edit answer_edits[] = {
    EVENT("started", STREAMS, SEEN_STARTED),
    { "count", "alter", ON_CELLS, .answer = alter_count },
    OUTPUT("stdout", SEEN_STDOUT),
    OUTPUT("stderr", SEEN_STDERR),
    RESULT("result"),
    RESULT("display"),
    { "display", "swap", CELLS, swap_two, .kind = SEEN_RESULT },
    RESULT_FIELD("text"),
    RESULT_FIELD("html"),
    RESULT_FIELD("markdown"),
    RESULT_FIELD("latex"),
    RESULT_FIELD("json"),
    RESULT_FIELD("javascript"),
    RESULT_FIELD("png"),
    RESULT_FIELD("jpeg"),
    RESULT_FIELD("svg"),
    RESULT_FIELD("pdf"),
    RESULT_FIELD("chart"),
    RESULT_FIELD("data"),
    RESULT_FIELD("extra"),
    EVENT("error", ON_CELLS | ON_ODD_CELLS, SEEN_ERROR),
    { "error", "cut", ON_CELLS | ON_ODD_CELLS, close_before, .kind = SEEN_ERROR },
    ERROR_FIELD("name"),
    ERROR_FIELD("value"),
    ERROR_FIELD("traceback"),
    EVENT("end", STREAMS | ON_ODD_CELLS, SEEN_END),
    { "keepalive", "drop", ON_GOOD_CELLS, drop, .kind = SEEN_KEEPALIVE },
    { "exit_code", "drop", ON_COMMANDS, .answer = drop_exit_code },
    { "exit_code", "alter", ON_COMMANDS, .answer = alter_exit_code },

    CONTEXT_FIELD("id"),
    CONTEXT_FIELD("language"),
    CONTEXT_FIELD("cwd"),
    { "contexts", "drop", ON_LISTS, .answer = edit_list },
    { "contexts", "repeat", ON_LISTS, .answer = edit_list },
    { "contexts", "cut", ON_LISTS, .answer = edit_list },
    { "contexts", "swap", ON_LISTS, .answer = edit_list },

    { "status", "alter", ON_SUCCESSES | ON_REFUSALS, .answer = fail_inside },
    { "status", "drop", ON_REFUSALS, .answer = succeed },
    { 0 },
};
