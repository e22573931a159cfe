#include "bench/bench.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "bench/document.h"
#include "common/buffer.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/log.h"
#include "common/paths.h"
#include "report/document.h"
#include "report/report.h"
#include "report/timings.h"

enum { DEFAULT_ROUNDS = 5, MAX_ROUNDS = 1000 };

static const char HELP[] =
    "Usage: cellcheck bench [TARGET]... [--vs TARGET]... [OPTION]...\n"
    "Times cells in fresh sandboxes, and checks the output of every sample.\n"
    "\n"
    "  --vs TARGET        take turns with TARGET, and give each ratio with its interval.\n"
    "                     jupyter-client is the baseline: stock kernels and no agent\n"
    "  --rounds N         fresh sandboxes for each target (5); an interval needs 2\n"
    "  --also GLOB        these optional metrics too\n"
    "  --metric GLOB      only these metrics, optional ones included; too little for the gate\n"
    "  --language NAME    only these languages; too little for the gate\n"
    "  --workloads FILE   measure what FILE describes\n"
    "  --list             name the metrics and stop\n"
    "  --out DIR          write bench.json, report.md and report.html\n"
    "\n"
    "The flags below describe TARGET, not --vs. Any target also takes them after commas, as in\n"
    "--vs reference,image=base\n";

struct request {
    struct arena *arena;
    struct target_options options;
    /* Each ends with NULL. */
    const char **targets, **yardsticks;
    struct workload_choice choice;
    const char *workloads, *out;
    uint64_t rounds;
    bool list, help;
};

static void append(const char **list, const char *item)
{
    while (*list)
        list++;
    *list = item;
}

/* Reads on after a mistake, so that --out is known in any case. */
static bool parse(struct request *request, int argc, char **argv)
{
    static const struct option flags[] = {
        { "vs", required_argument, NULL, 'v' },
        { "rounds", required_argument, NULL, 'r' },
        { "metric", required_argument, NULL, 'm' },
        { "also", required_argument, NULL, 'a' },
        { "language", required_argument, NULL, 'l' },
        { "workloads", required_argument, NULL, 'w' },
        { "out", required_argument, NULL, 'o' },
        { "list", no_argument, NULL, 'L' },
        { "help", no_argument, NULL, 'h' },
        TARGET_FLAGS,
        { 0 },
    };
    const char ***lists[] = { &request->targets, &request->yardsticks, &request->choice.metrics,
                              &request->choice.also, &request->choice.languages };
    bool ok = true;

    for (size_t i = 0; i < COUNT(lists); i++)
        *lists[i] = arena_alloc(request->arena, argc + 1, sizeof(char *));
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'v')
            append(request->yardsticks, optarg);
        else if (flag == 'm')
            append(request->choice.metrics, optarg);
        else if (flag == 'a')
            append(request->choice.also, optarg);
        else if (flag == 'l')
            append(request->choice.languages, optarg);
        else if (flag == 'w')
            request->workloads = optarg;
        else if (flag == 'o')
            request->out = optarg;
        else if (flag == 'L')
            request->list = true;
        else if (flag == 'h')
            request->help = true;
        else if (flag == 'r') {
            if (!str_to_u64(str_from(optarg), MAX_ROUNDS, &request->rounds) || request->rounds == 0) {
                log_line("--rounds takes a number from 1 to %d", MAX_ROUNDS);
                ok = false;
            }
        } else if (!target_flag(&request->options, flag, optarg))
            ok = false;
    }
    if (optind == argc)
        append(request->targets, "reference");
    while (optind < argc)
        append(request->targets, argv[optind++]);
    return ok;
}

static void list_metrics(const struct workloads *all)
{
    for (size_t start = 0, end = 0; start < all->count; start = end) {
        const struct workload *first = &all->items[start];
        size_t optional = 0;

        for (; end < all->count && all->items[end].name == first->name; end++)
            optional += all->items[end].optional;
        printf("%-38s %s%s\n", first->name, first->title,
               optional == end - start ? " (optional)"
               : optional > 0          ? " (optional in some languages)"
                                       : "");
    }
}

static struct subject *add_subject(struct bench *bench, const struct target_options *options)
{
    char *error = NULL;

    if (bench->subject_count == BENCH_MAX_SUBJECTS) {
        log_line("at most %d targets can take turns", BENCH_MAX_SUBJECTS);
        return NULL;
    }
    struct subject *subject = &bench->subjects[bench->subject_count];
    if (!subject_open(subject, options, &error)) {
        log_line("%s", error);
        free(error);
        return NULL;
    }
    for (size_t i = 0; i < bench->subject_count; i++)
        if (strcmp(bench->subjects[i].name, subject->name) == 0) {
            char *distinct = xasprintf("%s (%zu)", subject->name, bench->subject_count + 1);

            free(subject->name);
            subject->name = distinct;
        }
    bench->subject_count++;
    return subject;
}

static bool is_spoken(const struct bench *bench, enum dialect dialect)
{
    for (size_t i = 0; i < bench->subject_count; i++) {
        const struct subject *subject = &bench->subjects[i];

        if (!subject->yardstick && (!subject->target || subject->target->dialect == dialect))
            return true;
    }
    return false;
}

/* A reference agent with no dialect is timed in both; after --vs, in those that the targets speak. */
static bool add_subjects(struct bench *bench, const struct request *request, const char **specs,
                         bool yardstick)
{
    for (; *specs; specs++) {
        struct target_options options = yardstick ? (struct target_options){ 0 } : request->options;

        target_parse(request->arena, *specs, &options);
        bool both = subject_has_both_dialects(&options);
        for (enum dialect dialect = DIALECT_GRPC; dialect <= (both ? DIALECT_HTTP : DIALECT_GRPC);
             dialect++) {
            if (both && yardstick && !is_spoken(bench, dialect))
                continue;
            if (both)
                options.dialect = dialect_name(dialect);
            struct subject *subject = add_subject(bench, &options);
            if (!subject)
                return false;
            subject->yardstick = yardstick;
            subject->follows_dialect = both;
        }
    }
    return true;
}

static bool save(const char *out, const json_t *document)
{
    bool ok = folder_make(out, 0777) && document_write(out, BENCH_FILE, document) &&
              report_write_all(out, NULL, document);

    if (!ok)
        log_line("cannot write to %s: %s", out, strerror(errno));
    return ok;
}

/* However this process ends, the folder then holds no earlier benchmark that could pass for this one. */
static bool save_unfinished(const char *out)
{
    json_t *document = bench_document_unfinished();
    bool ok = save(out, document);

    json_decref(document);
    return ok;
}

/* The flags that narrowed the benchmark. */
static json_t *narrowing(const struct workload_choice *choice)
{
    struct evbuffer *flags = buffer_new();

    for (const char **glob = choice->metrics; *glob; glob++)
        argument_add(flags, "--metric", *glob);
    for (const char **name = choice->languages; *name; name++)
        argument_add(flags, "--language", *name);
    json_t *text = json_text(str_trim(buffer_str(flags)));
    evbuffer_free(flags);
    return text;
}

static int measure_and_report(struct bench *bench, const struct request *request)
{
    uint64_t start_ms = clock_monotonic_ms();
    json_t *document = bench_document_begin();
    struct evbuffer *table = buffer_new();

    if (bench->workloads.narrowed)
        json_object_set_new(document, "partial", narrowing(&request->choice));
    if (request->workloads)
        json_object_set_new(document, "workloads", json_text(str_from(request->workloads)));
    bench_run(bench);
    int status = bench_document_finish(document, bench, clock_monotonic_ms() - start_ms);
    timings_for_terminal(table, document);
    struct str text = buffer_str(table);
    fwrite(text.ptr, 1, text.len, stdout);
    if (request->out && !save(request->out, document))
        status = EXIT_USAGE;
    evbuffer_free(table);
    json_decref(document);
    return status;
}

static int serve(const struct request *request, struct bench *bench)
{
    const char *path = request->workloads
                           ? request->workloads
                           : arena_adopt(request->arena, path_data("conformance/workloads/standard.yaml"));
    const char *error = workloads_load(request->arena, path, &bench->workloads);

    if (!error && request->list) {
        list_metrics(&bench->workloads);
        return 0;
    }
    if (!error)
        error = workloads_select(request->arena, &bench->workloads, &request->choice);
    if (error) {
        log_line("%s", error);
        return EXIT_USAGE;
    }
    if (!add_subjects(bench, request, request->targets, false) ||
        !add_subjects(bench, request, request->yardsticks, true))
        return EXIT_USAGE;
    bench->rounds = request->rounds;
    return measure_and_report(bench, request);
}

int bench_main(int argc, char **argv)
{
    struct request request = { .arena = arena_new(), .rounds = DEFAULT_ROUNDS };
    struct bench bench = { 0 };
    bool ok = parse(&request, argc, argv);
    int status = 0;

    if (request.out && !request.help && !request.list)
        ok &= save_unfinished(request.out);
    if (!ok)
        status = EXIT_USAGE;
    else if (request.help)
        printf("%s%s", HELP, target_flags_help);
    else
        status = serve(&request, &bench);
    bench_close(&bench);
    arena_free(request.arena);
    return status;
}
