/* For the tests that read vectors/. */
#pragma once

#include "common/arena.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/tests/check.h"
#include "core/event.h"

/* A new reference to a table of the file, which is never empty. */
static inline json_t *vectors_load(const char *file, const char *table)
{
    char *path = path_data(file);
    json_t *all = json_load_file(path, JSON_ALLOW_NUL, NULL),
           *rows = json_incref(json_object_get(all, table));

    assert_true(json_array_size(rows) > 0);
    json_decref(all);
    free(path);
    return rows;
}

static inline void vectors_result(struct arena *arena, json_t *result, struct cell_event *event)
{
    static const char *const names[] = {
#define X(id, name, mime) #name,
        RESULT_FIELDS(X)
#undef X
    };
    json_t *extra = json_object_get(result, "extra"), *value;
    struct result_value *values = arena_alloc(arena, COUNT(names) + json_object_size(extra), sizeof(*values));
    const char *mime;

    event->is_main = json_is_true(json_object_get(result, "is_main_result"));
    event->values = values;
    for (enum result_field field = 0; field < RESULT_EXTRA; field++)
        if ((value = json_object_get(result, names[field])))
            values[event->value_count++] = (struct result_value){
                .field = field,
                .text = json_str(value),
                .is_json = field == RESULT_JSON || field == RESULT_CHART || field == RESULT_DATA,
            };
    json_object_foreach(extra, mime, value)
        values[event->value_count++] =
            (struct result_value){ RESULT_EXTRA, str_from(mime), json_str(value), false };
}

/* Reads an ExecuteEvent in protobuf's JSON mapping. False for a keepalive, which is no event of the core. */
static inline bool vectors_event(struct arena *arena, const json_t *message, struct cell_event *event)
{
    static const char *const kinds[] = {
        [EVENT_STARTED] = "started", [EVENT_STDOUT] = "stdout", [EVENT_STDERR] = "stderr",
        [EVENT_RESULT] = "result",   [EVENT_ERROR] = "error",   [EVENT_END] = "end",
    };
    size_t kind = 0;

    while (kind < COUNT(kinds) && !json_object_get(message, kinds[kind]))
        kind++;
    if (kind == COUNT(kinds))
        return false;

    json_t *body = json_object_get(message, kinds[kind]), *frames = json_object_get(body, "traceback");
    struct str *traceback = arena_alloc(arena, json_array_size(frames) + 1, sizeof(*traceback));
    uint64_t unix_ns = 0;

    str_to_u64(json_get_str(body, "timestamp_unix_ns"), INT64_MAX, &unix_ns);
    for (size_t i = 0; i < json_array_size(frames); i++)
        traceback[i] = json_str(json_array_get(frames, i));
    *event = (struct cell_event){
        .kind = (enum cell_event_kind)kind,
        .seq = json_integer_value(json_object_get(message, "seq")),
        .unix_ns = (int64_t)unix_ns,
        .execution_id = json_string_value(json_object_get(body, "execution_id")),
        .count = json_integer_value(json_object_get(body, "execution_count")),
        .text = json_get_str(body, "text"),
        .name = json_get_str(body, "name"),
        .value = json_get_str(body, "value"),
        .traceback = traceback,
        .traceback_count = json_array_size(frames),
    };
    if (kind == EVENT_RESULT)
        vectors_result(arena, body, event);
    return true;
}

/* Calls `check` with each row of each stream. `event` is NULL for a keepalive. */
static inline void vectors_each_event(void (*check)(const struct cell_event *event, const json_t *row))
{
    json_t *streams = vectors_load("vectors/streams.json", "streams"), *stream, *row;
    struct arena *arena = arena_new();
    struct cell_event event;
    size_t s, e;

    json_array_foreach(streams, s, stream)
        json_array_foreach(json_object_get(stream, "events"), e, row)
            check(vectors_event(arena, json_object_get(row, "event"), &event) ? &event : NULL, row);
    arena_free(arena);
    json_decref(streams);
}

/* Calls `check` with each row of a table of requests.json. */
static inline void vectors_each_request(const char *table, void (*check)(const json_t *row))
{
    json_t *rows = vectors_load("vectors/requests.json", table), *row;
    size_t i;

    json_array_foreach(rows, i, row)
        check(row);
    json_decref(rows);
}
