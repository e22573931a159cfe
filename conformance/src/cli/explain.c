/* cellcheck explain */
#include <err.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "common/file.h"
#include "common/log.h"
#include "common/spelling.h"
#include "terminal/terminal.h"

static const char help[] =
    "usage: cellcheck explain CLAUSE-OR-CASE [FLAG]...\n\n"
    "Shows a clause with its source, levels and cases, or a case with its clauses and text.\n\n" CASES_HELP;

enum { LABEL_COLUMNS = 10 };

static void say_labelled(const char *label, const char *text)
{
    say(TINT_DIM, "  %-*s", LABEL_COLUMNS - 2, label);
    say_folded(TINT_PLAIN, LABEL_COLUMNS, text);
}

static const char *join(struct arena *arena, const char *list, const char *item)
{
    return list ? arena_printf(arena, "%s, %s", list, item) : item;
}

static void explain_clause(const struct catalogue *catalogue, const struct clause *clause)
{
    const char *const *names = clause->sdk ? sdk_families : catalogue->contracts.names;

    say(TINT_BOLD, "%s", clause->id);
    say(TINT_DIM, "  %s\n  ", clause->area);
    say_folded(TINT_PLAIN, 2, clause->text);
    for (enum level level = LEVEL_MUST; level > LEVEL_NONE; level--) {
        const char *list = NULL;

        for (size_t i = 0; names[i]; i++)
            if (clause_level(clause, names[i], names[i]) == level)
                list = join(catalogue->arena, list, names[i]);
        if (list)
            say_labelled(level == LEVEL_MUST ? "MUST" : "SHOULD", list);
    }
    for (enum harm harm = HARM_LEAK; harm < HARM_COUNT; harm++)
        if (clause->findings[harm])
            say_labelled(harm_names[harm], clause->findings[harm]);
    say_labelled("source", clause->source);
}

static void list_its_cases(const struct catalogue *catalogue, const struct clause *clause)
{
    const char *label = "cases", *last = "";

    if (clause->anomalies) {
        say_labelled(label, "every stream of every case");
        label = "";
    }
    for (size_t i = 0; i < catalogue->case_count; i++) {
        const struct test_case *test = catalogue->cases[i];

        if (!case_has_clause(test, clause) || strcmp(test->base_id, last) == 0)
            continue;
        say_labelled(label, test->base_id);
        label = "";
        last = test->base_id;
    }
}

/* From the case's first line to the next document. */
static void show_document(const struct yaml *node)
{
    size_t len = 0;
    char *bytes = file_read(node->file->path, YAML_MAX_BYTES, &len), *rest = bytes;

    say(TINT_BLUE, "%s:%d\n", node->file->path, node->line);
    for (int number = 1; rest && *rest; number++) {
        const char *line = strsep(&rest, "\n");

        if (number > node->line && str_starts(str_from(line), "---"))
            break;
        if (number >= node->line)
            say(TINT_PLAIN, "  %.*s\n", (int)strcspn(line, "\r"), line);
    }
    free(bytes);
}

static void explain_case(const struct catalogue *catalogue, const struct test_case *test)
{
    say(TINT_BOLD, "%s\n  ", test->id);
    say_folded(TINT_PLAIN, 2, test->title);
    for (size_t i = 0; i < test->clause_count; i++) {
        say(TINT_PLAIN, "\n");
        explain_clause(catalogue, test->clauses[i]);
    }
    say(TINT_PLAIN, "\n");
    show_document(test->node);
}

static int explain(const struct catalogue *catalogue, const char *name)
{
    const char **names =
        arena_alloc(catalogue->arena, catalogue->clause_count + catalogue->case_count + 1, sizeof(*names));
    size_t count = 0;

    for (size_t i = 0; i < catalogue->clause_count; i++) {
        names[count++] = catalogue->clauses[i]->id;
        if (strcasecmp(name, catalogue->clauses[i]->id) == 0) {
            explain_clause(catalogue, catalogue->clauses[i]);
            list_its_cases(catalogue, catalogue->clauses[i]);
            return 0;
        }
    }
    for (size_t i = 0; i < catalogue->case_count; i++) {
        struct test_case test = *catalogue->cases[i];

        names[count++] = strchr(name, '[') ? test.id : test.base_id;
        if (strcmp(name, test.id) == 0 || strcmp(name, test.base_id) == 0) {
            test.id = name;
            explain_case(catalogue, &test);
            return 0;
        }
    }
    log_line("no clause or case is called '%s'%s", name, spelling_hint(name, names).text);
    return EXIT_USAGE;
}

int explain_main(int argc, char **argv)
{
    static const struct option table[] = { CASES_FLAG, { 0 } };
    struct flags flags = { 0 };

    while (flags_next(&flags, argc, argv, table, help, NULL) != -1)
        continue;

    const char *name = flags_operand(argc, argv, 1);

    if (!name)
        errx(EXIT_USAGE, "explain takes the id of a clause or a case; `cellcheck list` has them");

    struct catalogue *catalogue = flags_catalogue(&flags);
    int status = catalogue ? explain(catalogue, name) : EXIT_USAGE;

    catalogue_free(catalogue);
    flags_clear(&flags);
    return status;
}
