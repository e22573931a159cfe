#include "bench/measure.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>

#include "bench/tree.h"
#include "bench/trial.h"
#include "common/clock.h"
#include "common/json.h"

enum {
    TURN_MS = 250, /* a turn starts no further sample after this long */
    RECOVERY_TIMEOUT_MS = 200,
    REST_MS = 100,
    IDLE_WINDOW_MS = 250,
    FLOOD_PROBE_GAP_MS = 5,
    MEMORY_TRIES = 3,
};

static void settle(const struct trial *trial)
{
    if (trial->site->pid > 0)
        tree_settle(trial->site->pid);
}

static void repeat(struct trial *trial, double (*sample)(struct trial *trial))
{
    uint64_t end_ms = clock_monotonic_ms() + TURN_MS;
    size_t taken = 0;

    do
        trial_record(trial, sample(trial));
    while (++taken < trial->workload->samples && clock_monotonic_ms() < end_ms && !trial->series->skipped &&
           !trial_is_stuck(trial) && !latch_is_set(trial->stop));
}

static void take_launch(struct trial *trial)
{
    trial_record(trial, trial->site->launch_ms);
}

/* NULL if the target does not list its contexts. */
static const char *start_label(struct trial *trial)
{
    struct call how = { .cancel = trial->stop, .quiet = true };
    struct observation *seen =
        transport_call(trial->site->transport, &(struct step){ .op = OP_LIST_CONTEXTS }, &how);
    const char *label = seen->outcome == OUTCOME_OK ? "lazy" : NULL;
    const json_t *context;
    size_t i;

    json_array_foreach(seen->reply, i, context)
        if (str_is(json_get_str(context, "language"), trial->workload->language->name))
            label = "pre-started";
    observation_free(seen);
    return label;
}

static bool *has_run(struct trial *trial)
{
    return &trial->site->has_run[trial->workload->language - trial->all->languages];
}

static void take_first_cell(struct trial *trial)
{
    if (*has_run(trial)) {
        series_skip(trial->series, "an earlier metric has run this language's first cell");
        return;
    }
    trial->series->start = start_label(trial);
    trial_record(trial, trial_workload_cell(trial));
    *has_run(trial) = true;
}

static void take_second_cell(struct trial *trial)
{
    if (*has_run(trial) || trial_warm_up(trial, trial->workload->language))
        trial_record(trial, trial_workload_cell(trial));
    *has_run(trial) = !trial->context;
}

/* The kernel's files are those that appear in the process tree with its first cell. */
static void learn_kernel_files(struct trial *trial)
{
    json_t *before = tree_mapped_files(trial->site->pid), *unused;
    const char *path;

    if (trial_warm_up(trial, trial->workload->language)) {
        trial->series->kernel_files = tree_mapped_files(trial->site->pid);
        json_object_foreach(before, path, unused)
            json_object_del(trial->series->kernel_files, path);
    }
    json_decref(before);
}

static void take_evicted_cell(struct trial *trial)
{
    struct series *series = trial->series;

    if (!series->kernel_files) {
        learn_kernel_files(trial);
        site_close(trial->site);
        if (!series->kernel_files || !site_open(trial->site, trial->site->subject, NULL, 0))
            return;
        settle(trial);
    }
    if (evict_files(series->kernel_files))
        take_first_cell(trial);
    else
        series_skip(series, "the kernel's files stay cached: they are in use, in memory or another user's");
}

static void take_cell(struct trial *trial)
{
    if (trial_warm_up(trial, trial->workload->language))
        repeat(trial, trial_workload_cell);
}

/* Back to back, a cell also waits for what the agent does after the one before. */
static double sample_rested_cell(struct trial *trial)
{
    poll(NULL, 0, REST_MS);
    return trial_workload_cell(trial);
}

static void take_rested_cell(struct trial *trial)
{
    if (trial_warm_up(trial, trial->workload->language))
        repeat(trial, sample_rested_cell);
}

static double sample_new_context(struct trial *trial)
{
    double ms = trial_create_context(trial, trial->workload->language);

    if (!isnan(ms))
        ms += trial_workload_cell(trial);
    trial_remove_context(trial);
    settle(trial);
    return ms;
}

static void take_new_context(struct trial *trial)
{
    repeat(trial, sample_new_context);
}

static double sample_restart(struct trial *trial)
{
    settle(trial);
    double ms = trial_call(
        trial, &(struct step){ .op = OP_RESTART_CONTEXT, .context = str_from(trial->context) }, NULL);

    return isnan(ms) ? ms : ms + trial_workload_cell(trial);
}

static void take_restart(struct trial *trial)
{
    if (!isnan(trial_create_context(trial, trial->workload->language)) && !isnan(trial_workload_cell(trial)))
        repeat(trial, sample_restart);
}

static double sample_recovery(struct trial *trial)
{
    double ms = trial_hang(trial, RECOVERY_TIMEOUT_MS);

    return isnan(ms) ? ms : fmax(ms - RECOVERY_TIMEOUT_MS, 0) + trial_workload_cell(trial);
}

static void take_recovery(struct trial *trial)
{
    if (trial_warm_up(trial, trial->workload->language))
        repeat(trial, sample_recovery);
}

static double sample_health(struct trial *trial)
{
    return trial_call(trial, &(struct step){ .op = OP_HEALTH }, NULL);
}

static void take_health(struct trial *trial)
{
    if (!isnan(sample_health(trial)))
        repeat(trial, sample_health);
}

struct flood {
    struct trial trial; /* with a series and a connection of its own */
    struct series series;
    struct site site;
    struct latch *over;
};

static void *run_flood(void *arg)
{
    struct flood *flood = arg;

    trial_workload_cell(&flood->trial);
    latch_set(flood->over);
    return NULL;
}

static void take_health_in_flood(struct trial *trial)
{
    if (isnan(sample_health(trial)) || !trial_warm_up(trial, trial->workload->language))
        return;
    struct flood flood = { .trial = *trial, .site = *trial->site, .over = latch_new() };
    struct pollfd over = { .fd = latch_fd(flood.over), .events = POLLIN };
    pthread_t thread;

    flood.site.transport = site_connect(trial->site);
    flood.trial.site = &flood.site;
    flood.trial.series = &flood.series;
    if (pthread_create(&thread, NULL, run_flood, &flood) == 0) {
        while (poll(&over, 1, FLOOD_PROBE_GAP_MS) <= 0)
            trial_record(trial, sample_health(trial));
        pthread_join(thread, NULL);
    } else {
        series_fail(trial->series, xstrdup("no thread could be started"));
    }
    if (flood.series.first_failure)
        series_fail(trial->series, xasprintf("in the flood, %s", flood.series.first_failure));
    series_free(&flood.series);
    transport_close(flood.site.transport);
    latch_free(flood.over);
}

static void take_memory(struct trial *trial, enum memory_kind kind)
{
    uint64_t bytes = tree_memory_bytes(trial->site->pid, kind);

    if (bytes > 0)
        trial_record(trial, bytes / 1e6);
    else
        series_skip(trial->series, "/proc does not show its memory");
}

static void take_cpu(struct trial *trial, enum tree_scope scope)
{
    uint64_t start_ns = clock_monotonic_ns(), used_ns = tree_cpu_ns(trial->site->pid, scope);

    if (used_ns == 0) {
        series_skip(trial->series, "its CPU time cannot be read");
        return;
    }
    poll(NULL, 0, IDLE_WINDOW_MS);
    double used = fmax((double)tree_cpu_ns(trial->site->pid, scope) - (double)used_ns, 0);
    trial_record(trial, 100 * used / (clock_monotonic_ns() - start_ns));
}

static void take_agent_memory(struct trial *trial)
{
    take_memory(trial, ROOT_RESIDENT);
}

static void take_tree_memory(struct trial *trial)
{
    take_memory(trial, TREE_PROPORTIONAL);
}

static void take_tree_heap(struct trial *trial)
{
    take_memory(trial, TREE_ANONYMOUS);
}

/* Some kernels lose a cell's answer now and then, which is for the timed cells to show. */
static void take_kernel_memory(struct trial *trial)
{
    const struct workload *workload = trial->workload;

    for (int tries = 0; tries < MEMORY_TRIES && !trial_is_stuck(trial); tries++) {
        char *answer = trial_warm_up(trial, workload->language)
                           ? trial_ask(trial, workload->language, workload->cell.code)
                           : NULL;
        uint64_t bytes;
        bool told = answer && str_to_u64(str_from(answer), UINT64_MAX, &bytes);

        free(answer);
        if (told) {
            trial_record(trial, bytes / 1e6);
            return;
        }
    }
    if (trial->series->samples.count == 0)
        series_skip(trial->series, "its cell gave no number of bytes");
}

static void take_agent_cpu(struct trial *trial)
{
    take_cpu(trial, ROOT_ONLY);
}

static void take_tree_cpu(struct trial *trial)
{
    take_cpu(trial, WHOLE_TREE);
}

const struct measure measures[MEASURE_COUNT] = {
    { "launch", "ms", PHASE_FRESH, .needs_launch = true, .take = take_launch },
    { "first_cell", "ms", PHASE_FRESH, .runs_cell = true, .needs_launch = true, .take = take_first_cell },
    { "second_cell", "ms", PHASE_FRESH, .runs_cell = true, .take = take_second_cell },
    { "evicted_cell", "ms", PHASE_ALONE, .runs_cell = true, .needs_launch = true, .needs_pid = true,
      .take = take_evicted_cell },
    { "cell", "ms", PHASE_SHARED, .runs_cell = true, .take = take_cell },
    { "rested_cell", "ms", PHASE_SHARED, .runs_cell = true, .take = take_rested_cell },
    { "new_context", "ms", PHASE_SHARED, .runs_cell = true, .take = take_new_context },
    { "restart", "ms", PHASE_SHARED, .runs_cell = true, .take = take_restart },
    { "recovery", "ms", PHASE_SHARED, .runs_cell = true, .take = take_recovery },
    { "health", "ms", PHASE_SHARED, .take = take_health },
    { "health_in_flood", "ms", PHASE_SHARED, .runs_cell = true, .take = take_health_in_flood },
    { "agent_memory", "MB", PHASE_SHARED, .needs_pid = true, .take = take_agent_memory },
    { "tree_memory", "MB", PHASE_SHARED, .needs_pid = true, .take = take_tree_memory },
    { "tree_heap", "MB", PHASE_SHARED, .needs_pid = true, .take = take_tree_heap },
    { "kernel_memory", "MB", PHASE_SHARED, .runs_cell = true, .reads_number = true,
      .take = take_kernel_memory },
    { "agent_cpu", "%", PHASE_SHARED, .needs_pid = true, .take = take_agent_cpu },
    { "tree_cpu", "%", PHASE_SHARED, .needs_pid = true, .take = take_tree_cpu },
};
