/* The top level of a case. */
#include <ctype.h>
#include <string.h>

#include "load/read.h"

static const char *const case_keys[] = {
    "id",      "title",     "clauses", "steps",    "language", "context", "needs",
    "lacks",   "contracts", "sdk",     "isolate",  "sandbox",  "agent",   "each",
    "catches", "dialects",  "format",  "clean_up", "tidy",     NULL,
};

static const char **read_choices(struct arena *arena, const struct yaml *list, const char *what,
                                 const char *const *names)
{
    for (size_t i = 0; i < yaml_length(list); i++)
        yaml_choice(yaml_item(list, i), what, names, 0);
    return yaml_texts(arena, list, NULL);
}

struct scope scope_read(const struct case_reader *reader, const struct yaml *map)
{
    return (struct scope){
        read_choices(reader->arena, yaml_get(map, "contracts"), "contract",
                     reader->catalogue->contracts.names),
        read_choices(reader->arena, yaml_get(map, "dialects"), "dialect", dialect_names),
    };
}

bool scope_includes(const struct scope *scope, const char *contract, enum dialect dialect)
{
    return (!scope->contracts || !*scope->contracts || names_have(scope->contracts, contract)) &&
           (!scope->dialects || !*scope->dialects || names_have(scope->dialects, dialect_names[dialect]));
}

static void read_id(struct case_reader *reader, const struct row *row)
{
    struct test_case *test = reader->test;
    const struct yaml *id = yaml_need(row->document, "id");

    test->base_id = yaml_text(id, "");
    test->id = row->label ? arena_printf(reader->arena, "%s[%s]", test->base_id, row->label) : test->base_id;
    if (!*test->base_id || strpbrk(test->base_id, " []*?"))
        yaml_fail(id, "an id looks like area/name, without spaces or any of []*?");
    for (const char *at = test->id; *at; at++)
        if (iscntrl((unsigned char)*at))
            yaml_fail(id, "an id, or a row's name, cannot hold a control character");
}

static void read_clauses(struct case_reader *reader, const struct yaml *list)
{
    const struct catalogue *catalogue = reader->catalogue;
    struct test_case *test = reader->test;

    if (yaml_length(list) == 0)
        yaml_fail(list, "a case checks at least one clause");
    test->clauses = arena_alloc(reader->arena, yaml_length(list) + 1, sizeof(*test->clauses));
    for (size_t i = 0; i < yaml_length(list); i++) {
        const struct clause *clause = catalogue_clause(catalogue, yaml_text(yaml_item(list, i), ""));

        if (clause) {
            test->clauses[test->clause_count++] = clause;
            continue;
        }
        const char **ids = arena_alloc(reader->arena, catalogue->clause_count + 1, sizeof(*ids));

        for (size_t j = 0; j < catalogue->clause_count; j++)
            ids[j] = catalogue->clauses[j]->id;
        yaml_choice(yaml_item(list, i), "clause", ids, 0);
        reader->unknown_clause = true;
    }
}

static void read_setting(struct case_reader *reader, const struct yaml *map)
{
    struct test_case *test = reader->test;
    const struct yaml *sandbox = yaml_map(yaml_get(map, "sandbox"), YAML_KEYS("envs", "booting", "envd"));
    const struct yaml *agent = yaml_map(yaml_get(map, "agent"), YAML_KEYS("image", "emulate", "fault"));
    const struct yaml *context = yaml_map(yaml_get(map, "context"), YAML_KEYS("cwd", "envs"));

    test->isolation =
        yaml_choice(yaml_get(map, "isolate"), "isolation", YAML_KEYS("context", "exclusive", "sandbox"), 0);
    if (sandbox || agent)
        test->isolation = ISOLATE_SANDBOX;
    test->tidy = yaml_bool(yaml_get(map, "tidy"), false);
    if (test->tidy && context)
        yaml_fail(context, "a tidy case may be given another's context, so it cannot describe its own");
    test->sandbox.envs = pairs_check(reader, yaml_get(sandbox, "envs"));
    test->sandbox.booting = yaml_bool(yaml_get(sandbox, "booting"), false);
    test->sandbox.envd = yaml_bool(yaml_get(sandbox, "envd"), false);
    test->agent.image = yaml_text(yaml_get(agent, "image"), NULL);
    test->agent.emulate = yaml_text(yaml_get(agent, "emulate"), NULL);
    test->agent.fault = yaml_text(yaml_get(agent, "fault"), NULL);
    test->context = (struct case_step){
        .node = context ? context : map, .label = "set-up", .name = "own", .request.op = OP_CREATE_CONTEXT
    };
    request_read(reader, &test->context, context);
}

/* Counts the calls of a step, and in `*lanes` how many may be under way at once. Both saturate. */
static double count_calls(const struct case_step *step, double *lanes)
{
    double calls = step->step_count == 0, inner = 0;

    for (size_t i = 0; i < step->step_count; i++)
        calls += count_calls(&step->steps[i], &inner);
    *lanes += step->at_once ? (double)step->repeat * (1 + inner) : inner;
    return calls * (double)step->repeat;
}

const struct test_case *case_read(const struct catalogue *catalogue, const struct row *row)
{
    struct arena *arena = catalogue->arena;
    struct test_case *test = ARENA_NEW(arena, struct test_case);
    struct case_reader reader = { .catalogue = catalogue, .arena = arena, .test = test, .names = { "own" } };
    const struct yaml *map = row->document;
    const struct yaml *language = row->language ? row->language : yaml_get(map, "language");
    double lanes = 0;

    yaml_format(map, 1);
    yaml_map(map, case_keys);
    test->node = map;
    read_id(&reader, row);
    test->title = yaml_text(yaml_need(map, "title"), "");
    test->language = yaml_text(language, "python");
    if (str_starts(str_from(test->language), "x-"))
        test->language += strlen("x-");
    else
        yaml_choice(language, "language", language_names, 0);
    test->language_feature = yaml_text(language, "python");
    read_clauses(&reader, yaml_need(map, "clauses"));
    test->needs = features_read(arena, yaml_get(map, "needs"));
    test->lacks = features_read(arena, yaml_get(map, "lacks"));
    test->families = read_choices(arena, yaml_get(map, "sdk"), "SDK family", sdk_families);
    test->catches = yaml_texts(arena, yaml_get(map, "catches"), NULL);
    test->scope = scope_read(&reader, map);
    read_setting(&reader, map);
    test->body = (struct case_step){ .action = ACTION_STEPS, .node = map, .label = "", .repeat = 1 };
    steps_read(&reader, &test->body, yaml_need(map, "steps"));
    test->clean_up =
        (struct case_step){ .action = ACTION_STEPS, .node = map, .label = "clean-up", .repeat = 1 };
    if (yaml_length(yaml_get(map, "clean_up")) > 0)
        steps_read(&reader, &test->clean_up, yaml_get(map, "clean_up"));

    double calls = count_calls(&test->body, &lanes);

    if (calls + count_calls(&test->clean_up, &lanes) > CASE_MAX_CALLS + 1 || lanes > 2 * CASE_MAX_AT_ONCE)
        yaml_fail(map, "a case may make %d calls, %d of them at once", CASE_MAX_CALLS, 2 * CASE_MAX_AT_ONCE);
    else
        test->calls = (size_t)calls;
    return test;
}

bool case_has_clause(const struct test_case *test, const struct clause *clause)
{
    for (size_t i = 0; i < test->clause_count; i++)
        if (test->clauses[i] == clause)
            return true;
    return false;
}
