#include "run/run.h"

#include "common/clock.h"
#include "run/schedule.h"
#include "target/interrupt.h"

/* A job's attempts so far. */
struct tally {
    json_t *worst;
    size_t count, passes;
};

struct running {
    const struct run *run;
    json_t *cases, *problems;
    struct tally *tallies;
};

static int severity(const json_t *attempt)
{
    static const int ranks[VERDICT_COUNT] = {
        [VERDICT_NOT_APPLICABLE] = 1, [VERDICT_WARNED] = 2, [VERDICT_NOT_MEASURED] = 3, [VERDICT_FAILED] = 4
    };

    return attempt ? ranks[result_verdict(attempt)] : -1;
}

static void announce(const struct running *running, size_t index)
{
    const struct run *run = running->run;
    json_t *entry = json_array_get(running->cases, index);

    known_apply(run->known, entry, running->problems);
    run->on_case(run->arg, &run->plan->jobs[index], entry);
}

static void on_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct running *running = arg;
    const struct run *run = running->run;
    size_t index = (size_t)(job - run->plan->jobs);
    struct tally *tally = &running->tallies[index];
    json_t *entry = json_array_get(running->cases, index);

    if (run->strict && json_object_get(attempt, "failures"))
        json_object_set_new(attempt, "verdict", json_string(verdict_name(VERDICT_FAILED)));
    tally->passes += result_verdict(attempt) == VERDICT_PASSED;
    if (severity(attempt) > severity(tally->worst)) {
        json_decref(tally->worst);
        tally->worst = json_incref(attempt);
    }
    json_decref(attempt);
    if (++tally->count < run->repeat)
        return;
    json_object_del(entry, "reason");
    json_object_update_new(entry, tally->worst);
    if (tally->passes > 0 && json_object_get(entry, "failures")) {
        json_object_set_new(entry, "flaky", json_true());
        json_object_set_new(entry, "reason",
                            json_sprintf("flaky: passed %zu of %zu times", tally->passes, tally->count));
    }
    announce(running, index);
}

static void on_tick(void *arg, const struct job *slowest)
{
    const struct running *running = arg;

    running->run->on_tick(running->run->arg, slowest);
}

static void finish(json_t *result, const struct schedule *schedule, uint64_t elapsed_ms)
{
    json_t *target = json_object_get(result, "target"), *partial = json_object_get(result, "partial");

    if (schedule->architecture)
        json_object_set_new(target, "arch", json_string(schedule->architecture));
    if (schedule->emulated)
        json_object_set_new(target, "emulated", json_true());
    if (schedule->bad_endings > 0)
        json_array_append_new(
            json_object_get(result, "problems"),
            json_sprintf("sandboxes that crashed or could not be destroyed: %zu", schedule->bad_endings));
    if (!interrupted())
        json_object_del(partial, "interrupted");
    if (json_object_size(partial) == 0)
        json_object_set_new(result, "partial", json_null());
    json_object_set_new(result, "elapsed_ms", json_integer((json_int_t)elapsed_ms));
}

int run_cases(const struct run *run, json_t *result)
{
    const struct plan *plan = run->plan;
    uint64_t began_ms = clock_monotonic_ms();
    const struct job **jobs = xcalloc(plan->job_count * run->repeat + 1, sizeof(*jobs));
    struct running running = {
        .run = run,
        .cases = json_object_get(result, "cases"),
        .problems = json_object_get(result, "problems"),
        .tallies = xcalloc(plan->job_count + 1, sizeof(*running.tallies)),
    };
    struct schedule schedule = {
        .catalogue = run->catalogue,
        .jobs = jobs,
        .workers = run->workers,
        .time_scale = run->time_scale,
        .wants_architecture = true,
        .on_end = on_end,
        .on_tick = on_tick,
        .arg = &running,
    };

    known_check_names(run->known, run->catalogue, running.problems);
    for (size_t i = 0; i < plan->job_count; i++) {
        if (plan->jobs[i].inapplicable)
            announce(&running, i);
        for (size_t j = 0; !plan->jobs[i].inapplicable && j < run->repeat; j++)
            jobs[schedule.job_count++] = &plan->jobs[i];
    }
    schedule_run(&schedule);
    finish(result, &schedule, clock_monotonic_ms() - began_ms);
    free(schedule.architecture);
    free(running.tallies);
    free(jobs);
    return result_tally(result);
}
