/* cellcheck mutate */
#include "cli/commands.h"
#include "cli/flags.h"
#include "common/log.h"
#include "common/paths.h"
#include "mutate/excuses.h"
#include "mutate/live.h"
#include "mutate/replay.h"
#include "target/interrupt.h"
#include "terminal/terminal.h"

static const char help[] =
    "usage: cellcheck mutate [FLAG]...\n\n"
    "Spoils each part of the reference agent's answers and of the suite's requests, in each dialect and\n"
    "language and with each ending of a cell, and shows that a run with no flags would fail. Also shows "
    "that\n"
    "differences which the SDKs accept fail nothing. Exits 1 if a mutant survives without an excuse, an "
    "excuse\n"
    "is stale or a benign difference fails a case; 3 if something was not measured.\n\n"
    "  --mutant GLOB         only such mutants, as in 'http/run/bash/*/stderr'; may be repeated\n"
    "  --excuses FILE        the harmless and impossible mutants, in place of cellcheck's own list\n"
    "  --verbose             tell the fate of every mutant\n" CASES_HELP SELECTION_HELP PACE_HELP;

enum { FLAG_MUTANT = 0x3000, FLAG_EXCUSES, FLAG_VERBOSE };

enum fate { KILLED, WARNED, UNNOTICED, IMPOSSIBLE, SURVIVED, ACCEPTED, BLAMED, UNMEASURED, FATE_COUNT };

struct choices {
    struct flags flags;
    const char **globs;
    size_t glob_count;
    const char *excuses;
    bool verbose;
};

static void on_tick(UNUSED void *arg, const struct job *slowest)
{
    if (slowest)
        progress_show(0, 1, "%s", slowest->test->id);
}

static enum fate fate_of(const struct mutant *mutant, struct excuses *excuses)
{
    if (mutant->benign)
        return mutant->effect > (mutant->edit->may_warn ? EFFECT_WARNS : EFFECT_NONE) ? BLAMED
               : mutant->exercised                                                    ? ACCEPTED
                                                                                      : UNMEASURED;
    if (mutant->effect == EFFECT_FAILS)
        return KILLED;
    if (!excuses_cover(excuses, mutant))
        return mutant->doubtful ? UNMEASURED : SURVIVED;
    return !mutant->exercised ? IMPOSSIBLE : mutant->effect == EFFECT_WARNS ? WARNED : UNNOTICED;
}

static void tell_mutant(const struct mutant *mutant, enum fate fate)
{
    static const char *const names[] = { "killed",   "warned",   "unnoticed", "impossible",
                                         "SURVIVED", "accepted", "BLAMED",    "unmeasured" };

    say(fate == SURVIVED || fate == BLAMED ? TINT_RED
        : fate == UNMEASURED               ? TINT_YELLOW
                                           : TINT_GREEN,
        "%-11s", names[fate]);
    say(TINT_PLAIN, "%s", mutant->name);
    if (mutant->evidence)
        say(TINT_DIM, " %s %s\n", mutant->effect == EFFECT_FAILS ? "fails" : "only warns in",
            mutant->evidence);
    else
        say(TINT_DIM, "%s\n", mutant->exercised ? "" : " changes no call of any case");
}

static size_t tell_troubles(const struct recording *recording)
{
    size_t troubles = 0;

    for (size_t i = 0; i < recording->plan->job_count; i++) {
        const struct job *job = &recording->plan->jobs[i];

        if (!recording->reels[i].trouble)
            continue;
        troubles++;
        say(TINT_YELLOW, "%-11s", "unusable");
        say(TINT_PLAIN, "%s over %s: %s\n", job->test->id, dialect_name(job->target->dialect),
            recording->reels[i].trouble);
    }
    return troubles;
}

static size_t tell_stale(const struct excuses *excuses)
{
    size_t stale = 0;

    for (size_t i = 0; i < excuses->count; i++) {
        const struct yaml *glob = excuses->items[i].glob;

        if (excuses->items[i].uses > 0)
            continue;
        stale++;
        say(TINT_RED, "%s:%d: %s ", glob->file->path, glob->line, glob->text.ptr);
        say(TINT_PLAIN, "excuses no mutant\n");
    }
    return stale;
}

static int tell(const struct mutants *mutants, const struct recording *recording, struct excuses *excuses,
                const struct choices *choices)
{
    const struct selection *selection = &choices->flags.selection;
    size_t fates[FATE_COUNT] = { 0 }, troubles = tell_troubles(recording);
    bool whole = choices->glob_count == 0 && !selection->filters && !selection->skips && troubles == 0;

    for (size_t i = 0; i < mutants->count; i++) {
        enum fate fate = fate_of(&mutants->items[i], excuses);

        fates[fate]++;
        if (choices->verbose || fate == SURVIVED || fate == BLAMED || fate == UNMEASURED)
            tell_mutant(&mutants->items[i], fate);
    }
    size_t stale = whole || choices->excuses ? tell_stale(excuses) : 0;
    /* A case that could not be recorded may be the one that kills a survivor. */
    int status = fates[BLAMED] + stale > 0 || (fates[SURVIVED] > 0 && troubles == 0) ? EXIT_NONCONFORMING
                 : fates[UNMEASURED] + troubles > 0                                  ? EXIT_NOT_MEASURED
                                                                                     : 0;

    say(status == 0 ? TINT_GREEN : TINT_RED, "%zu of %zu mutants killed", fates[KILLED],
        fates[KILLED] + fates[WARNED] + fates[UNNOTICED] + fates[SURVIVED]);
    say(TINT_PLAIN, "; harmless: %zu warned of and %zu unnoticed; survivors: %zu\n", fates[WARNED],
        fates[UNNOTICED], fates[SURVIVED]);
    say(TINT_PLAIN, "%zu of %zu benign differences accepted; impossible mutants: %zu, not measured: %zu\n",
        fates[ACCEPTED], fates[ACCEPTED] + fates[BLAMED], fates[IMPOSSIBLE], fates[UNMEASURED]);
    return status;
}

static int try_mutants(const struct catalogue *catalogue, struct mutants *mutants, struct excuses *excuses,
                       const struct choices *choices)
{
    const struct flags *flags = &choices->flags;
    struct target *targets[DIALECT_COUNT] = { 0 };
    size_t target_count = 0;
    char *error = NULL;
    int status = EXIT_NOT_MEASURED;

    for (size_t i = 0; i < mutants->count && !error; i++) {
        enum dialect dialect = mutants->items[i].calls.dialect;

        if (i == 0 || dialect != mutants->items[i - 1].calls.dialect)
            targets[target_count++] = target_open(
                &(struct target_options){ .dialect = dialect_name(dialect), .keep_scout = true }, &error);
    }
    if (!error) {
        struct plan *plan = plan_new(catalogue, &flags->selection, targets, target_count);
        struct schedule pace = {
            .options = { .catalogue = catalogue,
                         .time_scale = flags->time_scale > 0 ? flags->time_scale : 1 },
            .workers = flags->jobs ? flags->jobs : 2 * schedule_default_workers(),
            .on_tick = on_tick,
        };
        struct recording recording = recording_make(plan, pace);

        replay_mutants(mutants, &recording, &pace.options);
        live_mutants(mutants, &recording, pace);
        if (!interrupted())
            status = tell(mutants, &recording, excuses, choices);
        recording_clear(&recording);
        plan_free(plan);
    }
    if (error || interrupted())
        log_line("%s", error ? error : "interrupted");
    for (size_t i = 0; i < target_count; i++)
        target_close(targets[i]);
    free(error);
    return status;
}

static int mutate(const struct catalogue *catalogue, const struct choices *choices)
{
    struct mutants mutants = mutants_new(choices->globs);
    const char *path =
        choices->excuses ? choices->excuses : arena_adopt(mutants.arena, path_data(EXCUSES_FILE));
    struct excuses excuses;
    const char *error = excuses_read(&excuses, yaml_load(mutants.arena, path));
    int status = EXIT_USAGE;

    if (error || mutants.count == 0)
        log_line("%s", error ? error : "no mutant has such a name");
    else
        status = try_mutants(catalogue, &mutants, &excuses, choices);
    mutants_clear(&mutants);
    return status;
}

int mutate_main(int argc, char **argv)
{
    static const struct option table[] = {
        CASES_FLAG,
        SELECTION_FLAGS,
        PACE_FLAGS,
        { "mutant", required_argument, NULL, FLAG_MUTANT },
        { "excuses", required_argument, NULL, FLAG_EXCUSES },
        { "verbose", no_argument, NULL, FLAG_VERBOSE },
        { 0 },
    };
    struct choices choices = { .globs = xcalloc((size_t)argc + 1, sizeof(*choices.globs)) };

    for (int flag; (flag = flags_next(&choices.flags, argc, argv, table, help, NULL)) != -1;) {
        if (flag == FLAG_MUTANT)
            choices.globs[choices.glob_count++] = optarg;
        else if (flag == FLAG_EXCUSES)
            choices.excuses = optarg;
        else
            choices.verbose = true;
    }
    flags_operand(argc, argv, 0);

    struct catalogue *catalogue = flags_catalogue(&choices.flags);
    int status = catalogue ? mutate(catalogue, &choices) : EXIT_USAGE;

    catalogue_free(catalogue);
    flags_clear(&choices.flags);
    free(choices.globs);
    return status;
}
