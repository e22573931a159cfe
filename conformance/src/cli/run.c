/* cellcheck run */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/flags.h"
#include "common/buffer.h"
#include "common/log.h"
#include "report/document.h"
#include "report/report.h"
#include "run/recheck.h"
#include "run/schedule.h"
#include "terminal/display.h"
#include "terminal/terminal.h"

enum { MAX_REPEAT = 1000, MAX_SHARDS = 1000 };
enum {
    FLAG_STRICT = 0x100,
    FLAG_KNOWN,
    FLAG_WRITE_KNOWN,
    FLAG_REPEAT,
    FLAG_SHARD,
    FLAG_OUT,
    FLAG_COMPATIBILITY,
    FLAG_BASELINE,
    FLAG_VS
};

static const char help[] =
    "usage: cellcheck run [TARGET] [FLAG]...\n\n"
    "Runs the cases against TARGET: `reference` (the default), a URL or a target file. Exits 0 if it\n"
    "is compatible with its contract and does no harm, 1 if not, 2 on bad usage or a bad file, and 3 if\n"
    "either was not measured.\n\n" SELECTION_HELP CASES_HELP
    "  --strict              a SHOULD that fails, fails the run\n"
    "  --compatibility-only  harm is reported, but only a MUST fails the run\n"
    "  --known FILE|NAME     failures that are expected; a NAME is of a file that comes with cellcheck\n"
    "  --baseline DIR        try again only the failures that this earlier result lacks, for the gate\n"
    "  --vs TARGET           the baseline's target, on which those failures are then tried too\n"
    "  --write-known FILE    write such a file from this run\n"
    "  --repeat N            run each case N times, to find flaky ones\n"
    "  --shard I/N           run the I-th of N parts; `cellcheck report` merges them\n" PACE_HELP
    "  --out DIR             write result.json and the reports there\n"
    "  -v, --verbose         every finding, a line for every case, and every failure in full\n";

struct arguments {
    struct flags flags;
    struct target_options target;
    const char *known, *write_known, *baseline, *vs, *out;
    size_t repeat;
    struct rules rules;
    bool verbose;
};

static void read_shard(struct selection *selection, const char *value)
{
    const char *slash = strchr(value, '/');
    uint64_t count = 0, index = 0;

    if (!slash || !str_to_u64(str_from(slash + 1), MAX_SHARDS, &count) ||
        !str_to_u64((struct str){ value, (size_t)(slash - value) }, count, &index) || index == 0)
        errx(EXIT_USAGE, "--shard takes I/N, with I from 1 to N, such as 2/3; not '%s'", value);
    selection->shard = index;
    selection->shard_count = count;
}

static void parse(struct arguments *arguments, int argc, char **argv)
{
    static const struct option table[] = {
        TARGET_FLAGS,
        CASES_FLAG,
        SELECTION_FLAGS,
        PACE_FLAGS,
        { "strict", no_argument, NULL, FLAG_STRICT },
        { "compatibility-only", no_argument, NULL, FLAG_COMPATIBILITY },
        { "baseline", required_argument, NULL, FLAG_BASELINE },
        { "vs", required_argument, NULL, FLAG_VS },
        { "known", required_argument, NULL, FLAG_KNOWN },
        { "write-known", required_argument, NULL, FLAG_WRITE_KNOWN },
        { "repeat", required_argument, NULL, FLAG_REPEAT },
        { "shard", required_argument, NULL, FLAG_SHARD },
        { "out", required_argument, NULL, FLAG_OUT },
        { "verbose", no_argument, NULL, 'v' },
        { 0 },
    };

    for (int flag;
         (flag = flags_next(&arguments->flags, argc, argv, table, help, target_flags_help)) != -1;) {
        if (target_flag(&arguments->target, flag, optarg))
            continue;
        arguments->rules.strict |= flag == FLAG_STRICT;
        arguments->rules.compatibility_only |= flag == FLAG_COMPATIBILITY;
        arguments->verbose |= flag == 'v';
        if (flag == FLAG_KNOWN)
            arguments->known = optarg;
        else if (flag == FLAG_WRITE_KNOWN)
            arguments->write_known = optarg;
        else if (flag == FLAG_BASELINE)
            arguments->baseline = optarg;
        else if (flag == FLAG_VS)
            arguments->vs = optarg;
        else if (flag == FLAG_OUT)
            arguments->out = optarg;
        else if (flag == FLAG_REPEAT)
            arguments->repeat = flag_count("--repeat", optarg, MAX_REPEAT);
        else if (flag == FLAG_SHARD)
            read_shard(&arguments->flags.selection, optarg);
    }
    if (arguments->rules.strict && arguments->rules.compatibility_only)
        errx(EXIT_USAGE, "give either --strict or --compatibility-only");
    if (arguments->vs && !arguments->baseline)
        errx(EXIT_USAGE, "--vs names the target of a --baseline, so give that too");
    arguments->target.name = flags_operand(argc, argv, 1);
    arguments->target.keep_scout = true;
}

/* A run that stops early must not leave an earlier one's verdict to be taken for its own. */
static void remove_old_result(const char *dir)
{
    static const char *const names[] = { "result.json", "junit.xml", "result.tap", "report.md",
                                         "report.html" };

    for (size_t i = 0; dir && i < COUNT(names); i++) {
        char *path = xasprintf("%s/%s", dir, names[i]);

        unlink(path);
        free(path);
    }
}

struct opening {
    struct target_options options;
    struct target *target;
    char *error;
};

static void *open_one(void *arg)
{
    struct opening *opening = arg;

    opening->target = target_open(&opening->options, &opening->error);
    return NULL;
}

/* Returns how many there are, or 0 after printing why. Each takes a launch, so they are opened at once. */
static size_t open_targets(const struct target_options *options, struct target *targets[2])
{
    struct opening first = { .options = *options }, second = { .options = *options };
    bool both = target_has_both_dialects(options);
    pthread_t thread;

    second.options.dialect = "http";
    if (both && (errno = pthread_create(&thread, NULL, open_one, &second)) != 0)
        err(EXIT_NOT_MEASURED, "cannot start a thread");
    open_one(&first);
    if (both)
        pthread_join(thread, NULL);
    targets[0] = first.target;
    targets[1] = second.target;

    const char *error = first.error ? first.error : second.error;

    if (error)
        log_line("%s", error);
    size_t count = error ? 0 : 1 + both;

    free(first.error);
    free(second.error);
    return count;
}

/* False after printing why. */
static bool open_release(const char *spec, struct arena *arena, const json_t *baseline,
                         struct release *release)
{
    struct target_options options = { 0 };

    target_parse(arena, spec, &options);
    release->target_count = open_targets(&options, release->targets);

    const char *difference = release->target_count > 0 ? release_differs(release, baseline) : NULL;

    if (difference)
        log_line("--vs is not the target of the baseline: their `%s` differ", difference);
    return release->target_count > 0 && !difference;
}

static char *rerun_command(const struct arguments *arguments)
{
    struct evbuffer *line = buffer_new();
    char *target = target_arguments(&arguments->target);

    argument_add(line, NULL, program_invocation_name);
    evbuffer_drain(line, 1);
    evbuffer_add_printf(line, " run%s%s%s", target, arguments->rules.strict ? " --strict" : "",
                        arguments->rules.compatibility_only ? " --compatibility-only" : "");
    for (const char **dir = arguments->flags.cases; dir && *dir; dir++)
        argument_add(line, "--cases", *dir);
    if (arguments->flags.time_scale > 0)
        evbuffer_add_printf(line, " --time-scale %g", arguments->flags.time_scale);
    if (arguments->repeat > 1)
        evbuffer_add_printf(line, " --repeat %zu", arguments->repeat);
    free(target);
    return buffer_finish(line);
}

static bool cannot_write(const char *path)
{
    log_line("cannot write %s: %s", path, strerror(errno));
    return false;
}

static bool save(const struct arguments *arguments, const struct run *run, const struct known *before,
                 const json_t *result)
{
    const char *out = arguments->out, *known = arguments->write_known;

    if (out && !(result_write(out, result) && report_write_all(out, result, NULL)))
        return cannot_write(out);
    if (out)
        say(TINT_DIM, "Reports: %s/report.html, with result.json beside it\n", out);
    if (known && !known_write(known, before, run->catalogue, result))
        return cannot_write(known);
    if (known)
        say(TINT_DIM, "Known failures: %s; give each new one its reason\n", known);
    return true;
}

/* `before` is what the file of --write-known holds now. */
static int judge(const struct arguments *arguments, struct run *run, const struct known *before,
                 const struct release *release)
{
    const struct flags *flags = &arguments->flags;
    struct plan *plan = plan_new(run->catalogue, &flags->selection, run->targets, run->target_count);
    char *rerun = rerun_command(arguments);
    struct display display = { .verbose = arguments->verbose };
    int status = EXIT_USAGE;

    run->plan = plan;
    run->rerun = rerun;
    run->workers = flags->jobs ? flags->jobs : schedule_workers_for(run->targets[0]);
    run->time_scale = flags->time_scale > 0 ? flags->time_scale : run->targets[0]->time_scale;
    run->arg = &display;

    json_t *result = run_outline(run);

    display.result = result;
    /* This shows early that the folder can be written, and is what a killed run leaves. */
    if (!arguments->out || result_write(arguments->out, result) || cannot_write(arguments->out)) {
        display_begin(&display, run);
        status = run_cases(run, result);
        if (arguments->vs)
            release_recheck(release, run, result);
        display_end(&display);
        status = save(arguments, run, before, result) ? status : EXIT_USAGE;
    }
    json_decref(result);
    free(rerun);
    plan_free(plan);
    return status;
}

static int open_and_judge(const struct arguments *arguments, const struct catalogue *catalogue,
                          const json_t *baseline)
{
    const struct flags *flags = &arguments->flags;
    const char *error = NULL;
    const struct known *known = arguments->known ? known_load(catalogue, arguments->known, &error) : NULL,
                       *before = known;
    struct target *targets[2] = { 0 };

    if (!error && arguments->write_known && access(arguments->write_known, F_OK) == 0)
        before = known_load(catalogue, arguments->write_known, &error);
    if (error) {
        fprintf(stderr, "%s\n", error);
        return EXIT_USAGE;
    }
    struct run run = {
        .catalogue = catalogue,
        .selection = &flags->selection,
        .targets = targets,
        .target_count = open_targets(&arguments->target, targets),
        .known = known,
        .baseline = baseline ? known_from_result(catalogue->arena, baseline) : NULL,
        .repeat = arguments->repeat,
        .rules = arguments->rules,
        .on_case = display_case,
        .on_tick = display_tick,
    };
    struct release release = { 0 };
    bool ready = run.target_count > 0 &&
                 (!arguments->vs || open_release(arguments->vs, catalogue->arena, baseline, &release));
    int status = ready ? judge(arguments, &run, before, &release) : EXIT_USAGE;

    for (size_t i = 0; i < COUNT(targets); i++) {
        target_close(targets[i]);
        target_close(release.targets[i]);
    }
    return status;
}

/* False after printing why. */
static bool read_baseline(const char *dir, json_t **baseline)
{
    if (!dir || !document_read_result(dir, baseline))
        return !dir;
    if (!*baseline)
        log_line("%s has no %s; `run` writes it with --out", dir, RESULT_FILE);
    return *baseline != NULL;
}

int run_main(int argc, char **argv)
{
    struct arguments arguments = { .repeat = 1 };
    json_t *baseline = NULL;

    parse(&arguments, argc, argv);

    bool readable = read_baseline(arguments.baseline, &baseline);

    remove_old_result(arguments.out);

    struct catalogue *catalogue = readable ? flags_catalogue(&arguments.flags) : NULL;
    int status = catalogue ? open_and_judge(&arguments, catalogue, baseline) : EXIT_USAGE;

    json_decref(baseline);
    catalogue_free(catalogue);
    flags_clear(&arguments.flags);
    return status;
}
