#include "run/run.h"

#include "common/clock.h"
#include "run/blind.h"
#include "run/once.h"
#include "run/retry.h"
#include "run/schedule.h"
#include "target/interrupt.h"

struct running {
    const struct run *run;
    json_t *result;
    struct tally *tallies;
    size_t round; /* 0 until every case has had its first attempts */
};

static void decide(const struct run *run, json_t *entry)
{
    known_mark(run->known, entry);
    if (result_verdict(entry) != VERDICT_NOT_APPLICABLE)
        result_decide(entry, run->rules);
}

static void on_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct running *running = arg;
    const struct run *run = running->run;
    struct tally *tally = &running->tallies[job - run->plan->jobs];

    tally_add(tally, attempt);
    decide(run, tally->entry);
    if (run->on_case && running->round == 0 && tally->attempts == run->repeat)
        run->on_case(run->arg, job, tally->entry);
}

static void on_tick(void *arg, const struct job *slowest)
{
    const struct running *running = arg;

    running->run->on_tick(running->run->arg, slowest);
}

static uint64_t took_ms(void *arg, const struct job *job)
{
    const struct running *running = arg;
    const json_t *entry = running->tallies[job - running->run->plan->jobs].entry;

    return (uint64_t)json_integer_value(json_object_get(entry, "elapsed_ms"));
}

/* Gives each job as many attempts as `wanted` says. */
static void run_round(const struct plan *plan, struct schedule *schedule, const size_t *wanted)
{
    const struct job **jobs = NULL;

    schedule->job_count = 0;
    for (size_t i = 0; i < plan->job_count; i++)
        for (size_t j = 0; j < wanted[i]; j++)
            PUSH(jobs, schedule->job_count) = &plan->jobs[i];
    schedule->jobs = jobs;
    schedule_run(schedule);
    free(jobs);
}

static void settle_partial(json_t *result)
{
    json_t *partial = json_object_get(result, "partial");

    json_object_del(partial, "interrupted");
    if (json_object_size(partial) == 0)
        json_object_set_new(result, "partial", json_null());
}

static void finish(const struct running *running, const struct schedule *schedule, uint64_t elapsed_ms)
{
    const struct run *run = running->run;
    json_t *result = running->result, *target = json_object_get(result, "target");
    size_t sandboxes = 0;

    for (size_t i = 0; i < run->plan->job_count; i++)
        tally_close(&running->tallies[i]);
    anomalies_charge_once(result);
    for (size_t i = 0; i < run->plan->job_count; i++) {
        blind_give_back(result, running->tallies[i].entry);
        decide(run, running->tallies[i].entry);
    }
    if (schedule->architecture)
        json_object_set_new(target, "arch", json_string(schedule->architecture));
    if (schedule->emulated)
        json_object_set_new(target, "emulated", json_true());
    if (schedule->bad_endings > 0)
        json_array_append_new(
            json_object_get(result, "problems"),
            json_sprintf("sandboxes that crashed or could not be destroyed: %zu", schedule->bad_endings));
    if (!interrupted())
        settle_partial(result);
    for (size_t i = 0; i < run->target_count; i++)
        sandboxes += run->targets[i]->launches;
    json_object_set_new(result, "sandboxes", json_integer((json_int_t)sandboxes));
    json_object_set_new(result, "elapsed_ms", json_integer((json_int_t)elapsed_ms));
    known_audit(run->known, run->catalogue, result);
}

int run_cases(const struct run *run, json_t *result)
{
    const struct plan *plan = run->plan;
    uint64_t began_ms = clock_monotonic_ms();
    size_t *wanted = xcalloc(plan->job_count + 1, sizeof(*wanted));
    struct running running = { run, result, xcalloc(plan->job_count + 1, sizeof(*running.tallies)), 0 };
    struct schedule schedule = {
        .options = { .catalogue = run->catalogue, .time_scale = run->time_scale },
        .workers = run->workers,
        .wants_architecture = true,
        .in_lines = true,
        .took_ms = took_ms,
        .on_end = on_end,
        .on_tick = on_tick,
        .arg = &running,
    };

    for (size_t i = 0; i < plan->job_count; i++) {
        running.tallies[i] = (struct tally){ .entry = json_array_get(json_object_get(result, "cases"), i),
                                             .reached = json_object() };
        wanted[i] = plan->jobs[i].inapplicable ? 0 : run->repeat;
        if (run->on_case && plan->jobs[i].inapplicable)
            run->on_case(run->arg, &plan->jobs[i], running.tallies[i].entry);
    }
    run_round(plan, &schedule, wanted);
    schedule.in_lines = false;
    while (!interrupted() && retry_choose(run, result, running.tallies, ++running.round, wanted) > 0)
        run_round(plan, &schedule, wanted);
    finish(&running, &schedule, clock_monotonic_ms() - began_ms);
    for (size_t i = 0; i < plan->job_count; i++)
        json_decref(running.tallies[i].reached);
    free(schedule.architecture);
    free(running.tallies);
    free(wanted);
    return result_tally(result);
}
