#include "run/schedule.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "common/clock.h"
#include "target/interrupt.h"

enum { TICK_MS = 100, WORKERS_PER_PROCESSOR = 4, MAX_DEFAULT_WORKERS = 16, FAILURES_TO_GIVE_UP = 3 };
enum { FEW_CONNECTIONS = 8 };

/* A sandbox, from before it is made until it is destroyed. */
struct slot {
    struct site *site;
    struct sandbox *sandbox;
    char *error; /* why it could not be made */
    bool alive, making;
    bool fresh;  /* for one job only */
    bool spoilt; /* takes no further job */
    size_t users, load;
};

/* A target's share of the run. */
struct site {
    struct target *target;
    size_t alive, pooled, max_pooled;
    size_t failures; /* in a row, to make a plain sandbox */
    char *problem;   /* set once we have given up on it */
};

struct worker {
    struct scheduler *scheduler;
    const struct job *job;
    uint64_t since_ms;
    pthread_t thread;
};

struct scheduler {
    struct schedule *schedule;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const struct job **pending;
    size_t pending_count, unfinished;
    struct site *sites;
    size_t site_count;
    struct slot **slots;
    size_t slot_count;
    struct latch *finished;
};

size_t schedule_workers_for(const struct target *target)
{
    size_t usual = schedule_default_workers(), room = target->max_sandboxes * context_share(target);

    if (target->reference || target->sdk || room < usual)
        return usual;
    return room < MAX_DEFAULT_WORKERS ? room : MAX_DEFAULT_WORKERS;
}

size_t schedule_default_workers(void)
{
    cpu_set_t set;
    size_t workers =
        WORKERS_PER_PROCESSOR * (sched_getaffinity(0, sizeof(set), &set) == 0 ? (size_t)CPU_COUNT(&set) : 1);

    return workers < MAX_DEFAULT_WORKERS ? workers : MAX_DEFAULT_WORKERS;
}

static struct site *site_of(struct scheduler *scheduler, const struct target *target)
{
    for (size_t i = 0; i < scheduler->site_count; i++)
        if (scheduler->sites[i].target == target)
            return &scheduler->sites[i];
    return NULL;
}

static struct slot *add_slot(struct scheduler *scheduler, struct site *site, bool fresh)
{
    struct slot *slot = NEW(struct slot);

    *slot = (struct slot){ .site = site, .alive = true, .fresh = fresh };
    site->alive++;
    site->pooled += !fresh;
    PUSH(scheduler->slots, scheduler->slot_count) = slot;
    return slot;
}

/* Lets go of the lock meanwhile. The slot counts against the cap until its sandbox is gone. */
static void destroy_slot(struct scheduler *scheduler, struct slot *slot)
{
    slot->alive = false;
    pthread_mutex_unlock(&scheduler->lock);
    bool clean = sandbox_destroy(slot->sandbox);

    pthread_mutex_lock(&scheduler->lock);
    scheduler->schedule->bad_endings += !clean;
    slot->site->alive--;
    slot->site->pooled -= !slot->fresh;
    pthread_cond_broadcast(&scheduler->changed);
}

/* How much of a sandbox's share of contexts the job takes. Each open call is a connection, so where those are
 * few, it takes as large a part of the share as it needs of them. */
static size_t load_of(const struct job *job)
{
    size_t share = context_share(job->target), load = job->contexts ? job->contexts : 1;
    size_t connected = ((1 + job->overlapping) * share + FEW_CONNECTIONS - 1) / FEW_CONNECTIONS;

    if (connected > load && target_has(job->target, "few-connections"))
        load = connected;
    return job->isolation != ISOLATE_CONTEXT || load > share ? share : load;
}

/* The fullest sandbox that has room, which keeps others free for jobs that want one to themselves; else a
 * new one, if the caps allow. */
static struct slot *find_slot(struct scheduler *scheduler, struct site *site, const struct job *job)
{
    bool fresh = job->isolation == ISOLATE_SANDBOX;
    struct slot *best = NULL;

    for (size_t i = 0; !fresh && i < scheduler->slot_count; i++) {
        struct slot *slot = scheduler->slots[i];

        if (slot->site == site && slot->alive && !slot->fresh && !slot->spoilt &&
            slot->load + load_of(job) <= context_share(job->target) && (!best || slot->load > best->load))
            best = slot;
    }
    if (!best && site->alive < site->target->max_sandboxes && (fresh || site->pooled < site->max_pooled))
        best = add_slot(scheduler, site, fresh);
    return best;
}

static bool is_settled(const struct schedule *schedule, const struct job *job)
{
    return schedule->is_settled && schedule->is_settled(schedule->arg, job);
}

/* Takes the first pending job that can start, or that never will, in which case `*slot` is NULL. */
static const struct job *take_job(struct scheduler *scheduler, struct slot **slot)
{
    for (size_t i = 0; i < scheduler->pending_count; i++) {
        const struct job *job = scheduler->pending[i];
        struct site *site = site_of(scheduler, job->target);
        bool hopeless = interrupted() || site->problem || is_settled(scheduler->schedule, job);

        *slot = hopeless ? NULL : find_slot(scheduler, site, job);
        if (*slot || hopeless) {
            memmove(&scheduler->pending[i], &scheduler->pending[i + 1],
                    (--scheduler->pending_count - i) * sizeof(*scheduler->pending));
            return job;
        }
    }
    return NULL;
}

/* When no pending job can start, an idle sandbox is of use to none, and may be in a fresh one's way. */
static struct slot *find_idle(struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->slot_count; i++)
        if (scheduler->slots[i]->alive && scheduler->slots[i]->users == 0)
            return scheduler->slots[i];
    return NULL;
}

/* Makes the slot's sandbox, or waits for the job that does. Lets go of the lock meanwhile. */
static void prepare_slot(struct scheduler *scheduler, struct slot *slot, const struct job *job)
{
    struct schedule *schedule = scheduler->schedule;
    struct site *site = slot->site;

    while (slot->making)
        pthread_cond_wait(&scheduler->changed, &scheduler->lock);

    bool make = !slot->sandbox && !slot->error, survey = schedule->wants_architecture && !slot->fresh;
    struct sandbox *sandbox = slot->sandbox;
    char *error = slot->error, *architecture = NULL;

    if (!make && !survey)
        return;
    schedule->wants_architecture &= !survey;
    slot->making = true;
    pthread_mutex_unlock(&scheduler->lock);
    if (make)
        sandbox = sandbox_create(job->target, &job->spec, &error);
    if (sandbox && survey)
        architecture = sandbox_architecture(sandbox);
    pthread_mutex_lock(&scheduler->lock);

    slot->making = false;
    slot->sandbox = sandbox;
    slot->error = error;
    slot->spoilt |= !sandbox;
    schedule->wants_architecture |= survey && !sandbox;
    schedule->architecture = architecture ? architecture : schedule->architecture;
    schedule->emulated |= sandbox && sandbox->emulated;
    site->failures =
        sandbox ? 0 : site->failures + !(job->spec.image || job->spec.emulate || job->spec.fault);
    if (!sandbox && !site->problem && (site->failures >= FAILURES_TO_GIVE_UP || !job->target->launched))
        site->problem = xstrdup(error);
    pthread_cond_broadcast(&scheduler->changed);
}

/* `*context` is as in struct venue. */
static json_t *run_in_slot(struct scheduler *scheduler, struct slot *slot, const struct job *job,
                           char **context)
{
    const struct schedule *schedule = scheduler->schedule;

    prepare_slot(scheduler, slot, job);
    if (!slot->sandbox) {
        json_t *skipped =
            attempt_skipped(job, VERDICT_NOT_MEASURED, interrupted() ? "interrupted" : slot->error);

        json_object_set_new(skipped, "retry", json_boolean(!slot->site->problem));
        return skipped;
    }
    struct venue venue = { .sandbox = slot->sandbox,
                           .context = *context,
                           .hands_on = schedule->in_lines && job->heir };

    pthread_mutex_unlock(&scheduler->lock);
    json_t *attempt = attempt_run(&schedule->options, job, &venue);

    pthread_mutex_lock(&scheduler->lock);
    slot->sandbox = venue.sandbox;
    slot->spoilt |= slot->fresh || (venue.spoilt && job->target->launched);
    *context = venue.context;
    return attempt;
}

static void do_job(struct worker *worker, const struct job *job, struct slot *slot, char **context)
{
    struct scheduler *scheduler = worker->scheduler;
    const struct schedule *schedule = scheduler->schedule;
    json_t *attempt = NULL;

    if (slot) {
        worker->job = job;
        worker->since_ms = clock_monotonic_ms();
        slot->users++;
        slot->load += load_of(job);
        attempt = run_in_slot(scheduler, slot, job, context);
        slot->load -= load_of(job);
        slot->users--;
        worker->job = NULL;
    } else if (is_settled(schedule, job)) {
        attempt = attempt_skipped(job, VERDICT_NOT_APPLICABLE, NULL);
    } else {
        attempt = attempt_skipped(job, VERDICT_NOT_MEASURED,
                                  interrupted() ? "interrupted" : site_of(scheduler, job->target)->problem);
    }
    schedule->on_end(schedule->arg, job, attempt);
    if (--scheduler->unfinished == 0)
        latch_set(scheduler->finished);
}

/* Does the job, and each heir to which a context is left. An heir that gets none waits its turn. */
static void do_line(struct worker *worker, const struct job *job, struct slot *slot)
{
    struct scheduler *scheduler = worker->scheduler;
    char *context = NULL;

    do {
        do_job(worker, job, slot, &context);
        job = scheduler->schedule->in_lines ? job->heir : NULL;
    } while (job && context);
    if (job)
        scheduler->pending[scheduler->pending_count++] = job;
    pthread_cond_broadcast(&scheduler->changed);
    if (slot && slot->spoilt && slot->users == 0)
        destroy_slot(scheduler, slot);
}

static void *work(void *arg)
{
    struct worker *worker = arg;
    struct scheduler *scheduler = worker->scheduler;

    pthread_mutex_lock(&scheduler->lock);
    for (;;) {
        struct slot *slot = NULL;
        const struct job *job = take_job(scheduler, &slot);
        struct slot *idle = job ? NULL : find_idle(scheduler);

        if (job)
            do_line(worker, job, slot);
        else if (idle)
            destroy_slot(scheduler, idle);
        else if (scheduler->unfinished > 0)
            pthread_cond_wait(&scheduler->changed, &scheduler->lock);
        else
            break;
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static uint64_t waiting_ms(const struct schedule *schedule, const struct job *job)
{
    return job->waiting_ms + (schedule->took_ms ? schedule->took_ms(schedule->arg, job) : 0);
}

/* Those that idle longest go first, so that their waiting overlaps the others' work. */
static int by_waiting(const void *a, const void *b, void *arg)
{
    const struct schedule *schedule = arg;
    const struct job *left = *(const struct job *const *)a, *right = *(const struct job *const *)b;
    uint64_t left_ms = waiting_ms(schedule, left), right_ms = waiting_ms(schedule, right);

    if (left_ms != right_ms)
        return left_ms > right_ms ? -1 : 1;
    return (left > right) - (left < right);
}

static void add_sites(struct scheduler *scheduler)
{
    const struct schedule *schedule = scheduler->schedule;

    for (size_t i = 0; i < schedule->job_count; i++)
        if (!site_of(scheduler, schedule->jobs[i]->target))
            PUSH(scheduler->sites, scheduler->site_count) =
                (struct site){ .target = schedule->jobs[i]->target };
    for (size_t i = 0; i < scheduler->site_count; i++) {
        struct site *site = &scheduler->sites[i];
        struct sandbox *scout = target_take_scout(site->target);

        /* A launch costs more than most cases, so the workers do not get a sandbox each. */
        site->max_pooled =
            schedule->options.thrifty ? 1 : 1 + schedule->workers / (2 * scheduler->site_count);
        site->problem = site->target->problem ? xstrdup(site->target->problem) : NULL;
        if (scout)
            add_slot(scheduler, site, false)->sandbox = scout;
    }
}

static void tick(struct scheduler *scheduler, const struct worker *workers)
{
    const struct schedule *schedule = scheduler->schedule;
    const struct worker *slowest = NULL;

    pthread_mutex_lock(&scheduler->lock);
    for (size_t i = 0; i < schedule->workers; i++)
        if (workers[i].job && (!slowest || workers[i].since_ms < slowest->since_ms))
            slowest = &workers[i];
    if (schedule->on_tick)
        schedule->on_tick(schedule->arg, slowest ? slowest->job : NULL);
    pthread_mutex_unlock(&scheduler->lock);
}

void schedule_run(struct schedule *schedule)
{
    if (schedule->job_count == 0)
        return;
    struct worker *workers = xcalloc(schedule->workers, sizeof(*workers));
    struct scheduler scheduler = {
        .schedule = schedule,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .pending = xcalloc(schedule->job_count, sizeof(*scheduler.pending)),
        .unfinished = schedule->job_count,
        .finished = latch_new(),
    };
    size_t started = 0;

    for (size_t i = 0; i < schedule->job_count; i++)
        if (!schedule->in_lines || !schedule->jobs[i]->inherits)
            scheduler.pending[scheduler.pending_count++] = schedule->jobs[i];
    if (!schedule->options.thrifty)
        qsort_r(scheduler.pending, scheduler.pending_count, sizeof(*scheduler.pending), by_waiting, schedule);
    add_sites(&scheduler);
    for (size_t i = 0; i < schedule->workers; i++) {
        workers[started].scheduler = &scheduler;
        started += pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0;
    }
    if (started == 0)
        work(&workers[0]);
    while (!latch_wait(scheduler.finished, NULL, TICK_MS))
        tick(&scheduler, workers);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);

    for (size_t i = 0; i < scheduler.slot_count; i++) {
        free(scheduler.slots[i]->error);
        free(scheduler.slots[i]);
    }
    for (size_t i = 0; i < scheduler.site_count; i++)
        free(scheduler.sites[i].problem);
    free(scheduler.slots);
    free(scheduler.sites);
    free(scheduler.pending);
    latch_free(scheduler.finished);
    free(workers);
}
