#include "match/view.h"

#include <string.h>

#define X(id, name) name,
static const char *const outcome_names[] = { OUTCOMES(X) NULL };
const char *const anomaly_names[] = { ANOMALIES(X) NULL };
#undef X
static const char *const event_names[] = { "started", "stdout", "stderr",    "result",
                                           "error",   "end",    "keepalive", NULL };

static const struct shape result_members[] = {
    { .name = "is_main" },
    { .name = "text" },
    { .name = "html" },
    { .name = "markdown" },
    { .name = "latex" },
    { .name = "javascript" },
    { .name = "png" },
    { .name = "jpeg" },
    { .name = "svg" },
    { .name = "pdf" },
    { .name = "json", .open = true },
    { .name = "chart", .open = true },
    { .name = "data", .open = true },
    { .name = "extra", .open = true },
    { 0 },
};
static const struct shape error_members[] = {
    { .name = "name" }, { .name = "value" }, { .name = "traceback" }, { 0 }
};
static const struct shape context_members[] = {
    { .name = "id" }, { .name = "language" }, { .name = "cwd" }, { 0 }
};

const struct shape view_fields[] = {
    { .name = "outcome", .words = outcome_names },
    { .name = "message" },
    { .name = "status", .wire = true },
    { .name = "stdout" },
    { .name = "stderr" },
    { .name = "output" },
    { .name = "text" },
    { .name = "results", .members = result_members },
    { .name = "error", .members = error_members },
    { .name = "error_count", .wire = true },
    { .name = "count" },
    { .name = "exit_code" },
    { .name = "id" },
    { .name = "contexts", .members = context_members },
    { .name = "requests", .open = true },
    { .name = "reply", .open = true },
    { .name = "headers", .open = true, .wire = true },
    { .name = "exception" },
    { .name = "raised" },
    { .name = "callbacks", .open = true },
    { .name = "events", .words = event_names, .wire = true },
    { .name = "keepalives", .wire = true },
    { .name = "first_seq", .wire = true },
    { .name = "last_seq", .wire = true },
    { .name = "elapsed_ms", .timed = true },
    { .name = "started_ms", .timed = true, .wire = true },
    { .name = "output_ms", .timed = true },
    { .name = "anomalies", .words = anomaly_names, .wire = true },
    { 0 },
};

const struct shape *shape_find(const struct shape *shapes, const char *name)
{
    for (; shapes && shapes->name; shapes++)
        if (strcmp(shapes->name, name) == 0)
            return shapes;
    return NULL;
}

static void set_text(json_t *view, const char *key, struct str text)
{
    if (text.ptr)
        json_object_set_new(view, key, json_stringn_nocheck(text.ptr, text.len));
}

static void set_number(json_t *view, const char *key, bool came, uint64_t number)
{
    if (came)
        json_object_set_new(view, key, json_integer((json_int_t)number));
}

static void set_json(json_t *view, const char *key, json_t *value)
{
    if (value)
        json_object_set(view, key, value);
}

/* Both streams, for a check that does not mind which one a text came on. It is a copy only if both have some.
 */
static void set_output(json_t *view, const struct observation *seen)
{
    if (seen->out.len == 0 || seen->err.len == 0) {
        set_json(view, "output", json_object_get(view, seen->err.len ? "stderr" : "stdout"));
        return;
    }
    char *both = xmalloc(seen->out.len + seen->err.len);

    memcpy(both, seen->out.ptr, seen->out.len);
    memcpy(both + seen->out.len, seen->err.ptr, seen->err.len);
    set_text(view, "output", (struct str){ both, seen->out.len + seen->err.len });
    free(both);
}

static void add_stream(json_t *view, const struct observation *seen)
{
    json_t *events = json_array(), *anomalies = json_array();

    set_text(view, "stdout", seen->out);
    set_text(view, "stderr", seen->err);
    set_output(view, seen);
    set_text(view, "text", seen->text);
    set_json(view, "results", seen->results);
    if (seen->error_count > 0) {
        json_t *error = json_object();

        set_text(error, "name", seen->error.name);
        set_text(error, "value", seen->error.value);
        set_text(error, "traceback", seen->error.traceback);
        json_object_set_new(view, "error", error);
    }
    set_number(view, "error_count", true, seen->error_count);
    set_number(view, "count", seen->has_count, seen->count);
    set_number(view, "exit_code", seen->has_exit_code, (uint64_t)seen->exit_code);
    set_number(view, "keepalives", true, seen->keepalive_count);
    set_number(view, "first_seq", true, seen->first_seq);
    set_number(view, "last_seq", true, seen->last_seq);
    set_number(view, "started_ms", seen->started_ns > 0, seen->started_ns / 1000000);
    set_number(view, "output_ms", seen->output_ns > 0, seen->output_ns / 1000000);
    for (size_t i = 0; i < seen->event_count; i++)
        json_array_append_new(events, json_string(seen_kind_name(seen->events[i].kind)));
    for (size_t i = 0; i < ANOMALY_COUNT; i++)
        if (seen->anomalies[i])
            json_array_append_new(anomalies, json_string(anomaly_names[i]));
    json_object_set_new(view, "events", events);
    json_object_set_new(view, "anomalies", anomalies);
}

json_t *view_new(const struct observation *seen, enum operation op)
{
    static const char *const from_reply[] = { "exception", "raised", "callbacks" };
    json_t *view = json_object();

    set_text(view, "outcome", str_from(outcome_name(seen->outcome)));
    set_text(view, "message", seen->message);
    set_number(view, "status", seen->status >= 0, (uint64_t)seen->status);
    set_text(view, "id", seen->id);
    set_number(view, "elapsed_ms", true, seen->elapsed_ns / 1000000);
    add_stream(view, seen);
    set_json(view, "reply", seen->reply);
    set_json(view, "headers", seen->headers);
    for (size_t i = 0; i < COUNT(from_reply); i++)
        set_json(view, from_reply[i], json_object_get(seen->reply, from_reply[i]));
    if (op == OP_LIST_CONTEXTS && json_is_array(seen->reply))
        set_json(view, "contexts", seen->reply);
    if (op == OP_JOURNAL)
        set_json(view, "requests", seen->reply);
    if (op == OP_ENVD)
        set_json(view, "requests", json_object_get(seen->reply, "requests"));
    return view;
}

const json_t *view_follow(const json_t *value, const char *path)
{
    struct str key = { path, strcspn(path, ".") };
    uint64_t index = json_array_size(value) - 1;

    if (json_is_array(value) && (str_is(key, "last") || str_to_u64(key, SIZE_MAX, &index)))
        value = json_array_get(value, index);
    else
        value = json_object_getn(value, key.ptr, key.len);
    return value && path[key.len] ? view_follow(value, path + key.len + 1) : value;
}
