/* cellcheck selftest */
#include <fnmatch.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "common/log.h"
#include "run/schedule.h"
#include "selftest/hunt.h"
#include "target/interrupt.h"
#include "terminal/terminal.h"

static const char help[] =
    "usage: cellcheck selftest [FLAG]...\n\n"
    "Shows that the suite can fail. Each fault of the reference agent and of the drivers is run against the\n"
    "cases that claim to catch it. In each dialect it must fail a run with no flags, unless its listing "
    "says\n"
    "otherwise. Exits 1 if a fault survives, a claim or a listing is false, a clause has no case or a MUST\n"
    "clause has no fault; 3 if something was not measured.\n\n"
    "  --fault GLOB          only such faults, and nothing of the clauses; may be repeated\n" CASES_HELP
        PACE_HELP;

enum { NAME_COLUMNS = 36 };

struct tally {
    size_t faults, caught, claims, problems, doubts;
};

static void on_progress(size_t done, size_t total, const char *what)
{
    progress_show(done, total, "%s", what);
}

static void tell_claim(const struct fault *fault, const struct claim *claim, struct tally *tally)
{
    const struct yaml *node = claim->test->node;
    const char *fails_anyway = NULL;

    for (size_t i = 0; i < DIALECT_COUNT && !fails_anyway; i++)
        fails_anyway = claim->catches[i].fails_anyway;

    bool doubtful = !fails_anyway && (claim->doubt || interrupted());

    tally->claims++;
    if (claim_holds(claim) && !fails_anyway)
        return;
    *(doubtful ? &tally->doubts : &tally->problems) += 1;
    say(doubtful ? TINT_YELLOW : TINT_RED, "  %s:%d: %s ", node->file->path, node->line,
        claim->test->base_id);
    if (doubtful)
        say(TINT_PLAIN, "was not measured: %s\n", claim->doubt ? claim->doubt : "interrupted");
    else if (fails_anyway)
        say(TINT_PLAIN, "fails without %s too, %s\n", fault->name, fails_anyway);
    else
        say(TINT_PLAIN, claim->tried ? "passes with %s\n" : "applies nowhere that %s is tried\n",
            fault->name);
}

/* Whether the fault has the effect that its listing gives it. */
static bool tell_effect(const struct fault *fault, enum dialect dialect, struct tally *tally)
{
    static const char *const as_due[] = { "allowed", "warned", "caught" };
    static const char *const deeds[] = { "passes", "only warns", "fails" };
    const struct catch *catch = fault_catch(fault, dialect);
    enum effect effect = fault_effect(fault, dialect), due = fault->due[dialect];
    bool doubtful = interrupted();

    for (size_t i = 0; i < fault->claim_count; i++)
        doubtful |= fault->claims[i].doubt != NULL;
    if (effect == due)
        say(TINT_GREEN, "%-11s", as_due[effect]);
    else if (effect < due && doubtful)
        say(TINT_YELLOW, "%-11s", "unmeasured");
    else
        say(TINT_RED, "%-11s", effect < due ? "SURVIVED" : "MISLISTED");
    say(TINT_PLAIN, "%s  %-*s", dialect_name(dialect), catch ? NAME_COLUMNS : 0, fault->name);
    if (catch)
        say(TINT_DIM, " by %s under %s", catch->row->id, catch->clauses[0]);
    if (fault->claim_count == 0)
        say(TINT_PLAIN, ": no case claims to catch it");
    else if (effect != due && catch)
        say(TINT_PLAIN, ": a plain run %s, and by its listing it %s", deeds[effect], deeds[due]);
    say(TINT_PLAIN, "\n");
    if (effect != due)
        *(effect < due && doubtful ? &tally->doubts : &tally->problems) += 1;
    return effect == due;
}

static void tell_fault(const struct fault *fault, struct tally *tally)
{
    bool caught = true;

    for (enum dialect dialect = DIALECT_GRPC; dialect <= DIALECT_HTTP; dialect++)
        if (fault->acts[dialect])
            caught &= tell_effect(fault, dialect, tally);
    tally->faults++;
    tally->caught += caught;
    for (size_t i = 0; i < fault->claim_count; i++)
        tell_claim(fault, &fault->claims[i], tally);
}

static bool has_level(const struct clause *clause, enum level level)
{
    for (size_t i = 0; i < clause->levels->count; i++)
        if (str_is(clause->levels->items[i]->text, level_names[level]))
            return true;
    return false;
}

static bool has_case(const struct catalogue *catalogue, const struct clause *clause)
{
    for (size_t i = 0; i < catalogue->case_count; i++)
        if (case_has_clause(catalogue->cases[i], clause))
            return true;
    return clause->anomalies != 0;
}

/* Whether a fault made a case fail under this very clause. */
static bool has_fault(const struct faults *faults, const struct clause *clause)
{
    for (const struct fault *fault = faults->items; fault < faults->items + faults->count; fault++)
        for (const struct claim *claim = fault->claims; claim < fault->claims + fault->claim_count; claim++)
            for (const struct catch *catch = claim->catches; catch < claim->catches + DIALECT_COUNT; catch ++)
                if (catch->row && !catch->fails_anyway && names_have(catch->clauses, clause->id))
                    return true;
    return false;
}

static void tell_clauses(const struct catalogue *catalogue, const struct faults *faults, struct tally *tally)
{
    size_t held = 0, with_case = 0, musts = 0, with_fault = 0;

    for (size_t i = 0; i < catalogue->clause_count; i++) {
        const struct clause *clause = catalogue->clauses[i];
        bool checked = has_case(catalogue, clause), required = has_level(clause, LEVEL_MUST),
             broken = has_fault(faults, clause);

        /* No contract holds it. */
        if (!required && !has_level(clause, LEVEL_SHOULD))
            continue;
        held++;
        with_case += checked;
        musts += required;
        with_fault += required && broken;
        if (checked && (!required || broken))
            continue;
        /* What was not measured may have been this clause's fault. */
        bool doubtful = checked && tally->doubts > 0;

        tally->problems += !doubtful;
        say(doubtful ? TINT_YELLOW : TINT_RED, "%s:%d: %s ", clause->node->file->path, clause->node->line,
            clause->id);
        say(TINT_PLAIN, "%s\n",
            checked ? "is a MUST, and no fault made a case fail under it" : "has no case");
    }
    say(TINT_PLAIN, "%zu of %zu clauses have a case, and %zu of %zu MUST clauses a fault\n", with_case, held,
        with_fault, musts);
}

static void tell_unknown_faults(const struct catalogue *catalogue, const struct faults *faults,
                                struct tally *tally)
{
    const char *last = "";

    for (size_t i = 0; i < catalogue->case_count; i++) {
        const struct test_case *test = catalogue->cases[i];
        size_t before = tally->problems;

        for (const char **name = test->catches; *name && strcmp(test->base_id, last) != 0; name++) {
            if (faults_find(faults, *name))
                continue;
            tally->problems++;
            say(TINT_RED, "%s:%d: %s ", test->node->file->path, test->node->line, test->base_id);
            say(TINT_PLAIN, "claims %s, which is no fault\n", *name);
        }
        last = tally->problems > before ? test->base_id : last;
    }
}

static bool is_chosen(const struct fault *fault, const char *const *globs)
{
    bool chosen = !*globs;

    for (; *globs; globs++)
        chosen |= fnmatch(*globs, fault->name, 0) == 0;
    return chosen && (!fault->legal || fault->claim_count > 0);
}

static int selftest(const struct catalogue *catalogue, const struct faults *faults, const struct flags *flags,
                    const char *const *globs)
{
    struct tally tally = { 0 };
    struct hunt hunt = {
        .catalogue = catalogue,
        .workers = flags->jobs ? flags->jobs : schedule_default_workers(),
        .time_scale = flags->time_scale > 0 ? flags->time_scale : 1,
        .on_progress = on_progress,
    };

    for (size_t i = 0; i < faults->count; i++)
        if (is_chosen(&faults->items[i], globs))
            PUSH(hunt.faults, hunt.fault_count) = &faults->items[i];
    hunt_run(&hunt);
    for (size_t i = 0; i < hunt.fault_count; i++)
        tell_fault(hunt.faults[i], &tally);
    free(hunt.faults);
    say(TINT_PLAIN, "\n");
    if (!*globs) {
        tell_unknown_faults(catalogue, faults, &tally);
        tell_clauses(catalogue, faults, &tally);
    }
    int status = tally.problems > 0                      ? EXIT_NONCONFORMING
                 : tally.doubts > 0 || tally.faults == 0 ? EXIT_NOT_MEASURED
                                                         : 0;

    say(status == 0 ? TINT_GREEN : TINT_RED, "%zu of %zu faults caught", tally.caught, tally.faults);
    say(TINT_PLAIN, "; claims: %zu, problems: %zu, not measured: %zu\n", tally.claims, tally.problems,
        tally.doubts);
    return status;
}

int selftest_main(int argc, char **argv)
{
    static const struct option table[] = {
        CASES_FLAG, PACE_FLAGS, { "fault", required_argument, NULL, FLAG_FAULT }, { 0 }
    };
    struct flags flags = { 0 };
    struct target_options chosen = { 0 };
    struct faults faults = { 0 };
    int status = EXIT_USAGE;

    for (int flag; (flag = flags_next(&flags, argc, argv, table, help, NULL)) != -1;)
        target_flag(&chosen, flag, optarg);
    flags_operand(argc, argv, 0);

    struct catalogue *catalogue = flags_catalogue(&flags);
    const char *error = catalogue ? faults_load(&faults, catalogue) : NULL;

    if (error) {
        log_line("%s", error);
        status = EXIT_NOT_MEASURED;
    } else if (catalogue) {
        status = selftest(catalogue, &faults, &flags, chosen.faults);
    }
    faults_clear(&faults);
    catalogue_free(catalogue);
    flags_clear(&flags);
    return status;
}
