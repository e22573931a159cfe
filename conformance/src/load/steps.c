/* A case's steps and their expectations. */
#include <string.h>

#include "load/read.h"
#include "match/match.h"

enum { MAX_WAIT_MS = 3600 * 1000, MAX_EXPECT_KEYS = 48 };

static const struct verb {
    const char *key;
    enum action action;
    enum operation op;
} verbs[] = {
    { "run", ACTION_CALL, OP_RUN },
    { "create_context", ACTION_CALL, OP_CREATE_CONTEXT },
    { "list_contexts", ACTION_CALL, OP_LIST_CONTEXTS },
    { "restart_context", ACTION_CALL, OP_RESTART_CONTEXT },
    { "remove_context", ACTION_CALL, OP_REMOVE_CONTEXT },
    { "command", ACTION_CALL, OP_COMMAND },
    { "health", ACTION_CALL, OP_HEALTH },
    { "reattach", ACTION_CALL, OP_REATTACH },
    { "raw", ACTION_CALL, OP_RAW },
    { "hook", ACTION_CALL, OP_HOOK },
    { "envd", ACTION_CALL, OP_ENVD },
    { "journal", ACTION_CALL, OP_JOURNAL },
    { "pause", ACTION_PAUSE, OP_HOOK },
    { "resume", ACTION_RESUME, OP_HOOK },
    { "cancel", ACTION_CANCEL, OP_CANCEL },
    { "await", ACTION_AWAIT, OP_COUNT },
    { "wait_ms", ACTION_WAIT, OP_COUNT },
    { "new_sandbox", ACTION_NEW_SANDBOX, OP_COUNT },
    { "together", ACTION_TOGETHER, OP_COUNT },
    { "steps", ACTION_STEPS, OP_COUNT },
};

static const char *const step_keys[] = {
    "expect", "name", "background", "after", "repeat", "until", "within_ms", "contracts", "dialects", NULL,
};

const struct case_step *step_named(const struct case_reader *reader, const struct yaml *name)
{
    int index = yaml_choice(name, "earlier step", reader->names + 1, -1);

    return index < 0 ? NULL : reader->named[index];
}

static const struct clause *read_clause(const struct case_reader *reader, const struct yaml *id)
{
    const struct test_case *test = reader->test;

    for (size_t i = 0; i < test->clause_count; i++)
        if (!id || str_is(yaml_bytes(id), test->clauses[i]->id))
            return test->clauses[i];
    if (!reader->unknown_clause)
        yaml_fail(id, "'%.80s' is not among the case's clauses", yaml_text(id, ""));
    return NULL;
}

static struct expectation read_expectation(const struct case_reader *reader, const struct yaml *map)
{
    const char *keys[MAX_EXPECT_KEYS] = { "clause", "contracts", "dialects", "means", "harm", "control" };
    const size_t own_keys = 6;

    for (size_t i = 0; view_fields[i].name; i++)
        keys[own_keys + i] = view_fields[i].name;
    map = yaml_map(map, keys);
    for (size_t i = 0; map && i < map->count; i++) {
        const struct shape *field = shape_find(view_fields, map->keys[i]->text.ptr);

        if (field)
            matcher_check(map->items[i], field, reader->names);
    }
    const struct yaml *harm = yaml_get(map, "harm");

    reader->test->expects = true;
    return (struct expectation){
        .harm = yaml_choice(harm, "harm", harm_names, HARM_NONE),
        .may_wait = harm && str_is(harm->text, harm_names[HARM_NONE]),
        .control = yaml_bool(yaml_get(map, "control"), false),
        .clause = read_clause(reader, yaml_get(map, "clause")),
        .scope = scope_read(reader, map),
        .means = yaml_text(yaml_get(map, "means"), NULL),
        .map = map,
    };
}

static void read_call(struct case_reader *reader, struct case_step *step, const struct yaml *arguments)
{
    const struct yaml *expect = yaml_get(step->node, "expect");

    if (step->action == ACTION_CALL) {
        request_read(reader, step, arguments);
    } else {
        yaml_map(arguments, (const char *const[]){ NULL });
        step->request.name = step->action == ACTION_PAUSE ? "suspend" : "resume";
    }
    step->until = yaml_bool(yaml_get(step->node, "until"), false);
    step->within_ms = yaml_uint(yaml_get(step->node, "within_ms"), MAX_WAIT_MS, 0);
    step->expectation_count = yaml_length(expect);
    step->expectations = arena_alloc(reader->arena, step->expectation_count + 1, sizeof(*step->expectations));
    for (size_t i = 0; i < step->expectation_count; i++)
        step->expectations[i] = read_expectation(reader, yaml_item(expect, i));
}

static void read_control(struct case_reader *reader, struct case_step *step, const struct yaml *argument)
{
    static const char *const call_keys[] = { "expect", "until", "within_ms" };

    for (size_t i = 0; i < COUNT(call_keys); i++)
        yaml_fail(yaml_get(step->node, call_keys[i]), "'%s' belongs on the step that makes the call",
                  call_keys[i]);
    if (step->action == ACTION_WAIT) {
        step->wait_ms = yaml_uint(argument, MAX_WAIT_MS, 0);
    } else if (step->action == ACTION_NEW_SANDBOX) {
        yaml_map(argument, (const char *const[]){ NULL });
        if (step->at_once || strchr(step->label, '.'))
            yaml_fail(step->node,
                      "'new_sandbox' must be one of the case's own steps, and not in the background");
    } else if (step->action == ACTION_TOGETHER || step->action == ACTION_STEPS) {
        steps_read(reader, step, argument);
    } else {
        const struct case_step *other = step_named(reader, argument);

        step->other = other ? other->name : "";
        if (other && !other->at_once)
            yaml_fail(argument, "'%s' is neither in the background nor in `together`", other->name);
    }
}

static const struct verb *read_verb(const struct yaml *node)
{
    const char *keys[COUNT(verbs) + COUNT(step_keys)];
    const struct verb *verb = NULL;

    for (size_t i = 0; i < COUNT(verbs); i++)
        keys[i] = verbs[i].key;
    memcpy(&keys[COUNT(verbs)], step_keys, sizeof(step_keys));
    if (!yaml_map(node, keys))
        return NULL;
    for (size_t i = 0; i < node->count; i++) {
        for (const struct verb *known = verbs; known < verbs + COUNT(verbs); known++) {
            if (!str_is(node->keys[i]->text, known->key))
                continue;
            if (verb)
                yaml_fail(node->keys[i], "a step has one operation, and this has both '%s' and '%s'",
                          verb->key, known->key);
            verb = known;
        }
    }
    if (!verb)
        yaml_fail(node, "this step has no operation, such as 'run'");
    return verb;
}

static void add_name(struct case_reader *reader, const struct case_step *step, bool readable)
{
    const struct yaml *node = yaml_get(step->node, "name");
    size_t count = reader->named_count;

    if (!*step->name || strchr(step->name, '.') || names_have(YAML_KEYS("own", "none"), step->name))
        yaml_fail(node, "a step's name cannot be empty, 'own' or 'none', or hold a dot");
    if (count == CASE_MAX_NAMES) {
        yaml_fail(node, "more than %d steps have names", CASE_MAX_NAMES);
        return;
    }
    /* Steps for different contracts or dialects may share a name. */
    if (names_have(reader->names, step->name) && !*step->scope.contracts && !*step->scope.dialects)
        yaml_fail(node, "an earlier step is named '%s' too", step->name);
    reader->named[count] = readable ? step : NULL;
    reader->names[count + 1] = step->name;
    reader->named_count++;
}

static void read_step(struct case_reader *reader, struct case_step *step, const struct case_step *parent)
{
    const struct yaml *node = step->node;
    const struct verb *verb = read_verb(node);

    step->name = yaml_text(yaml_get(node, "name"), NULL);
    step->scope = scope_read(reader, node);
    if (!verb) {
        if (step->name)
            add_name(reader, step, false);
        return;
    }
    step->action = verb->action;
    step->request.op = verb->op;
    step->background = progress_read(yaml_get(node, "background"));
    step->after = progress_read(yaml_get(node, "after"));
    step->at_once = step->background || parent->action == ACTION_TOGETHER;
    step->repeat = yaml_uint(yaml_get(node, "repeat"), step->at_once ? CASE_MAX_AT_ONCE : CASE_MAX_CALLS, 1);
    if (step->repeat == 0)
        yaml_fail(yaml_get(node, "repeat"), "a step that is repeated 0 times checks nothing");
    if (step->after && (parent->action != ACTION_TOGETHER || step == parent->steps))
        yaml_fail(yaml_get(node, "after"), "'after' needs a step above it in `together`");
    if (step->background && parent->action == ACTION_TOGETHER)
        yaml_fail(yaml_get(node, "background"), "the steps in `together` start at once already; use 'after'");
    if (step->action <= ACTION_RESUME)
        read_call(reader, step, yaml_get(node, verb->key));
    else
        read_control(reader, step, yaml_get(node, verb->key));
    if (step->name)
        add_name(reader, step, true);
}

void steps_read(struct case_reader *reader, struct case_step *parent, const struct yaml *list)
{
    parent->step_count = yaml_length(list);
    parent->steps = arena_alloc(reader->arena, parent->step_count + 1, sizeof(*parent->steps));
    if (parent->step_count == 0)
        yaml_fail(list, "there are no steps");
    for (size_t i = 0; i < parent->step_count; i++) {
        struct case_step *step = &parent->steps[i];

        step->node = yaml_item(list, i);
        step->label = arena_printf(reader->arena, "%s%s%zu", parent->label, *parent->label ? "." : "", i + 1);
        read_step(reader, step, parent);
    }
}
