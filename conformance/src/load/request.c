/* The arguments of a step that calls the target. */
#include <string.h>

#include "common/json.h"
#include "load/read.h"
#include "match/blob.h"
#include "transport/envd.h"

enum { MAX_OWN_KEYS = 8, MAX_PAUSE_MS = 3600 * 1000 };

/* The first key, if `short_form`, may be given as the operation's whole value. */
static const struct form {
    const char *keys[MAX_OWN_KEYS];
    bool short_form, local;
} forms[OP_COUNT] = {
    [OP_RUN] = { { "code", "context", "language", "envs", "timeout_ms", "cwd", "send_timeout" },
                 .short_form = true },
    [OP_CREATE_CONTEXT] = { .keys = { "language", "cwd", "envs" } },
    [OP_RESTART_CONTEXT] = { { "context" }, .short_form = true },
    [OP_REMOVE_CONTEXT] = { { "context" }, .short_form = true },
    [OP_COMMAND] = { { "code", "envs", "cwd", "timeout_ms", "send_timeout" }, .short_form = true },
    [OP_REATTACH] = { { "execution", "context", "from_seq" }, .short_form = true },
    [OP_RAW] = { .keys = { "method", "path" } },
    [OP_HOOK] = { { "name", "envs" }, .short_form = true },
    [OP_ENVD] = { { "mode", "delay_ms", "envs" }, .short_form = true, .local = true },
    [OP_JOURNAL] = { .local = true },
};

static const char *const client_keys[] = {
    "token",   "unknown_field", "fields",          "headers", "body",     "unframed",
    "hang_up", "hang_up_ms",    "drop_connection", "stall",   "stall_ms", "same_connection",
};

enum progress progress_read(const struct yaml *node)
{
    return PROGRESS_SENT + yaml_choice(node, "point", YAML_KEYS("sent", "started", "output"), -1);
}

const struct yaml *pairs_check(const struct case_reader *reader, const struct yaml *map)
{
    map = yaml_map(map, NULL);
    for (size_t i = 0; map && i < map->count; i++)
        blob_check(map->items[i], reader->names);
    return map;
}

const struct pair *pairs_build(struct arena *arena, const struct yaml *map, const json_t *earlier,
                               size_t *count)
{
    struct pair *pairs = map ? arena_alloc(arena, map->count + 1, sizeof(*pairs)) : NULL;

    *count = map ? map->count : 0;
    for (size_t i = 0; i < *count; i++)
        pairs[i] = (struct pair){ map->keys[i]->text, blob_build(arena, map->items[i], earlier) };
    return pairs;
}

static const struct yaml *long_form(struct arena *arena, const struct form *form, const struct yaml *value)
{
    const char *keys[MAX_OWN_KEYS + COUNT(client_keys) + 1] = { 0 };
    size_t count = 0;

    if (form->short_form && value->kind != YAML_MAP && !value->blank) {
        struct yaml *nodes = arena_alloc(arena, 2, sizeof(*nodes));
        const struct yaml **entry = arena_alloc(arena, 2, sizeof(*entry));

        entry[0] = &nodes[1];
        entry[1] = value;
        nodes[0] = (struct yaml){ YAML_MAP,   value->file,       value->line,       value->column,
                                  .count = 1, .keys = &entry[0], .items = &entry[1] };
        nodes[1] = (struct yaml){ YAML_SCALAR, value->file, value->line, .text = str_from(form->keys[0]) };
        return nodes;
    }
    for (; form->keys[count]; count++)
        keys[count] = form->keys[count];
    if (!form->local)
        memcpy(&keys[count], client_keys, sizeof(client_keys));
    return yaml_map(value, keys);
}

static struct str optional_bytes(const struct yaml *node)
{
    return node ? yaml_bytes(node) : (struct str){ NULL, 0 };
}

/* `maker` is the operation whose steps give such ids. */
static struct reference read_reference(const struct case_reader *reader, const struct yaml *node,
                                       enum operation maker)
{
    if (node->kind == YAML_MAP && yaml_get(node, "from")) {
        blob_check(node, reader->names);
        return (struct reference){ REFER_PATH, yaml_bytes(yaml_get(node, "from")) };
    }
    if (node->kind == YAML_MAP)
        return (struct reference){ REFER_LITERAL,
                                   yaml_bytes(yaml_need(yaml_map(node, YAML_KEYS("id", "from")), "id")) };
    if (maker == OP_CREATE_CONTEXT && str_is(node->text, "none"))
        return (struct reference){ .kind = REFER_NONE };
    if (maker == OP_CREATE_CONTEXT && str_is(node->text, "own"))
        return (struct reference){ REFER_OWN, node->text };

    const struct case_step *step = step_named(reader, node);

    if (step && (step->action != ACTION_CALL || step->request.op != maker))
        yaml_fail(node, "'%s' is not a %s step", step->name, operation_name(maker));
    return (struct reference){ REFER_STEP, node->text };
}

static void read_ids(const struct case_reader *reader, struct case_step *step, const struct yaml *map)
{
    const struct yaml *context = yaml_get(map, "context");
    enum operation op = step->request.op;

    if (op == OP_REATTACH && yaml_need(map, "execution"))
        step->execution = read_reference(reader, yaml_get(map, "execution"), OP_RUN);
    step->context_of_run = !context && step->execution.kind == REFER_STEP;
    if (context)
        step->context = read_reference(reader, context, OP_CREATE_CONTEXT);
    else if (step->context_of_run)
        step->context = step->execution;
    else if (names_have(forms[op].keys, "context") && !yaml_get(map, "language"))
        step->context = (struct reference){ REFER_OWN, STR("own") };
}

static void read_client(const struct case_reader *reader, struct case_step *step, const struct yaml *map)
{
    struct step *request = &step->request;

    request->token =
        yaml_choice(yaml_get(map, "token"), "token", YAML_KEYS("right", "missing", "wrong", "malformed"), 0);
    request->unknown_field = yaml_bool(yaml_get(map, "unknown_field"), false);
    request->unframed = yaml_bool(yaml_get(map, "unframed"), false);
    request->hang_up_at = progress_read(yaml_get(map, "hang_up"));
    request->hang_up_ms = yaml_uint(yaml_get(map, "hang_up_ms"), MAX_PAUSE_MS, 0);
    request->drop_connection = yaml_bool(yaml_get(map, "drop_connection"), false);
    request->same_connection = yaml_bool(yaml_get(map, "same_connection"), false);
    request->stall_at = progress_read(yaml_get(map, "stall"));
    request->stall_ms =
        yaml_uint(yaml_get(map, "stall_ms"), MAX_PAUSE_MS, request->stall_at ? MAX_PAUSE_MS : 0);
    if (request->hang_up_ms && !request->hang_up_at)
        yaml_need(map, "hang_up");
    if (request->stall_ms && !request->stall_at)
        yaml_need(map, "stall");

    step->headers = pairs_check(reader, yaml_get(map, "headers"));
    step->body = yaml_get(map, "body");
    blob_check(step->body, reader->names);
    step->fields = yaml_get(map, "fields");
    if (step->fields) {
        json_t *fields = json_parse(yaml_bytes(step->fields), NULL);

        if (!json_is_object(fields))
            yaml_fail(step->fields, "expected a JSON object, in quotes");
        json_decref(fields);
    }
}

static struct str read_language(const struct case_reader *reader, enum operation op, const struct yaml *node)
{
    if (node && node->kind == YAML_MAP) {
        yaml_choice(yaml_need(yaml_map(node, YAML_KEYS("absent")), "absent"), "value", YAML_KEYS("true"), 0);
        return (struct str){ NULL, 0 };
    }
    return !node && op == OP_CREATE_CONTEXT ? str_from(reader->test->language) : optional_bytes(node);
}

static void read_from_seq(struct case_step *step, const struct yaml *node)
{
    step->from_next_seq = node && str_is(node->text, "next");
    if (!step->from_next_seq)
        step->request.from_seq = yaml_uint(node, UINT64_MAX, 0);
    else if (step->execution.kind != REFER_STEP)
        yaml_fail(node, "`next` needs `execution` to name a step");
}

void request_read(struct case_reader *reader, struct case_step *step, const struct yaml *arguments)
{
    static const char *const hooks[] = { "ready", "validate", "run", "suspend", "resume", "terminate", NULL };
    struct step *request = &step->request;
    enum operation op = request->op;
    const struct yaml *map = arguments ? long_form(reader->arena, &forms[op], arguments) : NULL;
    const struct yaml *mode = yaml_get(map, "mode");

    read_ids(reader, step, map);
    read_client(reader, step, map);
    step->code = yaml_get(map, "code");
    if ((op == OP_RUN || op == OP_COMMAND) && !step->body)
        yaml_need(map, "code");
    blob_check(step->code, reader->names);
    step->cwd = yaml_get(map, "cwd");
    blob_check(step->cwd, reader->names);
    step->envs = pairs_check(reader, yaml_get(map, "envs"));
    request->language = read_language(reader, op, yaml_get(map, "language"));
    request->timeout_ms = yaml_uint(yaml_get(map, "timeout_ms"), UINT64_MAX, 0);
    request->send_timeout = yaml_bool(yaml_get(map, "send_timeout"), false);
    read_from_seq(step, yaml_get(map, "from_seq"));
    request->delay_ms = yaml_uint(yaml_get(map, "delay_ms"), MAX_PAUSE_MS, 0);
    request->method = yaml_text(yaml_get(map, "method"), NULL);
    if (op == OP_RAW)
        request->path = yaml_text(yaml_need(map, "path"), "");
    if (op == OP_HOOK)
        request->name = hooks[yaml_choice(yaml_need(map, "name"), "hook", hooks, 0)];
    if (mode) {
        request->name = yaml_text(mode, "");
        if (!envd_has_mode(request->name))
            yaml_fail(mode, "the stand-in envd has no mode '%.80s'", request->name);
    }
}

struct step request_build(struct arena *arena, const struct case_step *step, const json_t *earlier)
{
    struct step request = step->request;

    request.code = blob_build(arena, step->code, earlier);
    request.cwd = blob_build(arena, step->cwd, earlier);
    request.body = blob_build(arena, step->body, earlier);
    request.envs = pairs_build(arena, step->envs, earlier, &request.env_count);
    request.headers = pairs_build(arena, step->headers, earlier, &request.header_count);
    request.fields = step->fields ? json_parse(step->fields->text, NULL) : NULL;
    if (step->from_next_seq) {
        const json_t *run = json_object_get(earlier, step->execution.text.ptr);

        request.from_seq = 1 + (uint64_t)json_integer_value(json_object_get(run, "last_seq"));
    }
    return request;
}

void request_clear(struct step *request)
{
    json_decref((json_t *)request->fields);
    request->fields = NULL;
}
