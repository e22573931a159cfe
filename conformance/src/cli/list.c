/* cellcheck list */
#include <err.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "common/log.h"
#include "common/spelling.h"
#include "terminal/terminal.h"

static const char help[] = "usage: cellcheck list [cases|clauses|contracts] [FLAG]...\n\n"
                           "Lists them, a line each and the id first. It also checks every file.\n\n"
                           "  --contract NAME       only what this contract has\n" SELECTION_HELP CASES_HELP;

enum { ID_COLUMNS = 52, CLAUSE_COLUMNS = 32 };

struct listing {
    const struct catalogue *catalogue;
    const struct selection *selection;
    const struct contract *contract; /* or NULL */
};

static bool is_listed(const struct listing *listing, const struct test_case *test)
{
    const struct contract *contract = listing->contract;
    bool in_contract = !contract;

    for (size_t i = 0; contract && i < test->clause_count; i++)
        in_contract |= clause_level(test->clauses[i], contract->name, NULL) != LEVEL_NONE &&
                       scope_includes(&test->scope, contract->name, contract->dialect);
    return in_contract && selection_has(listing->selection, test);
}

/* Each of these returns how many lines it printed. */

static size_t list_cases(const struct listing *listing)
{
    size_t count = 0;

    for (size_t i = 0; i < listing->catalogue->case_count; i++) {
        const struct test_case *test = listing->catalogue->cases[i];

        if (!is_listed(listing, test))
            continue;
        say(TINT_PLAIN, "%-*s ", ID_COLUMNS, test->id);
        say(TINT_DIM, "%s\n", test->title);
        count++;
    }
    return count;
}

static bool is_checked(const struct listing *listing, const struct clause *clause)
{
    for (size_t i = 0; i < listing->catalogue->case_count; i++)
        if (case_has_clause(listing->catalogue->cases[i], clause) &&
            is_listed(listing, listing->catalogue->cases[i]))
            return true;
    return false;
}

static size_t list_clauses(const struct listing *listing)
{
    bool selective = listing->selection->filters || listing->selection->skips;
    size_t count = 0;

    for (size_t i = 0; i < listing->catalogue->clause_count; i++) {
        const struct clause *clause = listing->catalogue->clauses[i];
        enum level level =
            listing->contract ? clause_level(clause, listing->contract->name, NULL) : LEVEL_MUST;

        if (level == LEVEL_NONE || (selective && !is_checked(listing, clause)))
            continue;
        say(TINT_PLAIN, "%-*s ", CLAUSE_COLUMNS, clause->id);
        if (listing->contract)
            say(TINT_PLAIN, "%-7s", level_names[level]);
        say(TINT_DIM, "%s\n", clause->text);
        count++;
    }
    return count;
}

static size_t list_contracts(const struct listing *listing)
{
    const struct contracts *contracts = &listing->catalogue->contracts;

    for (size_t i = 0; i < contracts->count; i++)
        say(TINT_PLAIN, "%-12s %s  %s\n", contracts->names[i], dialect_name(contracts->items[i].dialect),
            contracts->items[i].title);
    return contracts->count;
}

static int list(const struct catalogue *catalogue, const struct flags *flags, const char *what,
                const char *contract)
{
    struct listing listing = { catalogue, &flags->selection,
                               contract ? contracts_find(&catalogue->contracts, contract) : NULL };

    if (contract && !listing.contract) {
        log_line("unknown contract '%s'%s", contract,
                 spelling_hint(contract, catalogue->contracts.names).text);
        return EXIT_USAGE;
    }
    size_t count = strcmp(what, "cases") == 0     ? list_cases(&listing)
                   : strcmp(what, "clauses") == 0 ? list_clauses(&listing)
                                                  : list_contracts(&listing);

    if (count == 0)
        log_line("nothing fits");
    return count > 0 ? 0 : EXIT_NOT_MEASURED;
}

int list_main(int argc, char **argv)
{
    static const struct option table[] = {
        CASES_FLAG, SELECTION_FLAGS, { "contract", required_argument, NULL, 'c' }, { 0 }
    };
    struct flags flags = { 0 };
    const char *contract = NULL;

    for (int flag; (flag = flags_next(&flags, argc, argv, table, help, NULL)) != -1;)
        contract = flag == 'c' ? optarg : contract;

    const char *what = flags_operand(argc, argv, 1);

    if (what && !names_have(YAML_KEYS("cases", "clauses", "contracts"), what))
        errx(EXIT_USAGE, "list takes cases, clauses or contracts, not '%s'", what);

    struct catalogue *catalogue = flags_catalogue(&flags);
    int status = catalogue ? list(catalogue, &flags, what ? what : "cases", contract) : EXIT_USAGE;

    catalogue_free(catalogue);
    flags_clear(&flags);
    return status;
}
