#include "selftest/hunt.h"

#include <pthread.h>
#include <string.h>

#include "common/json.h"
#include "run/schedule.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"

enum { MAX_SETTINGS = 32, WORKERS_PER_FAULT = 4 };

/* A case is tried in each of these to which it applies, until it fails. The first of a dialect in which
 * a fault is noticed decides its effect there, so a stricter contract cannot make up for the usual one. */
static const struct target_options wire_settings[] = {
    { .dialect = "grpc" },
    { .dialect = "http" },
    { .dialect = "grpc", .image = "base" },
    { .dialect = "http", .image = "base" },
    { .dialect = "http", .contract = "cube" },
    { .dialect = "grpc", .emulate = "0.2" },
    { .dialect = "grpc", .emulate = "0.1" },
    { .dialect = "http", .image = "poly-prestart" },
};

/* A target without a fault, opened when it is first wanted. */
struct setting {
    struct target_options options;
    pthread_mutex_t lock;
    struct target *target;
    char *error;
};

struct hunter {
    const struct hunt *hunt;
    pthread_mutex_t lock;
    struct setting settings[MAX_SETTINGS];
    size_t setting_count, next, done, total;
};

/* Jobs that are scheduled together, each for a claim. */
struct batch {
    struct hunter *hunter;
    struct fault *fault;
    struct target *setting;
    bool decided; /* an earlier setting of this dialect has noticed the fault */
    struct job *jobs;
    struct claim **claims;
    size_t count;
};

static struct target *open_setting(struct setting *setting, const char **error)
{
    pthread_mutex_lock(&setting->lock);
    if (!setting->target && !setting->error)
        setting->target = target_open(&setting->options, &setting->error);
    pthread_mutex_unlock(&setting->lock);
    *error = setting->target ? setting->target->problem : setting->error;
    return *error ? NULL : setting->target;
}

static void add_job(struct batch *batch, struct job job, struct claim *claim)
{
    size_t count = batch->count;

    PUSH(batch->jobs, count) = job;
    PUSH(batch->claims, batch->count) = claim;
}

static void run_batch(struct batch *batch, struct schedule schedule)
{
    const struct job **jobs = xcalloc(batch->count + 1, sizeof(*jobs));

    for (size_t i = 0; i < batch->count; i++)
        jobs[i] = &batch->jobs[i];
    schedule.options.catalogue = batch->hunter->hunt->catalogue;
    schedule.options.time_scale = batch->hunter->hunt->time_scale;
    schedule.jobs = jobs;
    schedule.job_count = batch->count;
    schedule.arg = batch;
    schedule_run(&schedule);
    free(jobs);
    free(batch->jobs);
    free(batch->claims);
}

/* A claim is tried until it holds somewhere, and beyond that while it may tell more of the fault's effect. */
static bool is_open(const struct batch *batch, const struct claim *claim)
{
    enum dialect dialect = batch->setting->dialect;
    const struct fault *fault = batch->fault;

    if (!claim_holds(claim))
        return true;
    if (batch->decided || fault_effect(fault, dialect) == EFFECT_FAILS)
        return false;
    return fault->due[dialect] == EFFECT_FAILS || !claim->catches[dialect].row;
}

static bool is_settled(void *arg, const struct job *job)
{
    const struct batch *batch = arg;

    return !is_open(batch, batch->claims[job - batch->jobs]);
}

static const char **clauses_of(struct arena *arena, const json_t *failures)
{
    const char **clauses = arena_alloc(arena, json_array_size(failures) + 2, sizeof(*clauses));

    clauses[0] = arena_dup(arena, json_get_str(failures_gravest(failures), "clause"));
    for (size_t i = 0; i < json_array_size(failures); i++)
        clauses[i + 1] = arena_dup(arena, json_get_str(json_array_get(failures, i), "clause"));
    return clauses;
}

static void on_faulty_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct batch *batch = arg;
    struct claim *claim = batch->claims[job - batch->jobs];
    struct catch *catch = &claim->catches[job->target->dialect];
    struct arena *arena = batch->fault->arena;
    const json_t *failures = json_object_get(attempt, "failures");
    enum effect effect = failure_effect(failures_gravest(failures));

    if (batch->decided && effect == EFFECT_FAILS)
        effect = EFFECT_WARNS;
    claim->tried = true;
    if (effect > catch->effect)
        *catch = (struct catch){ .row = job->test,
                                 .setting = batch->setting,
                                 .clauses = clauses_of(arena, failures),
                                 .effect = effect };
    else if (result_verdict(attempt) == VERDICT_NOT_MEASURED)
        claim->doubt = arena_dup(arena, json_get_str(attempt, "reason"));
    json_decref(attempt);
}

/* Adds the rows of the open claims, each claim's first row before any second one. Returns how many claims. */
static size_t add_claims(struct batch *batch, struct target *faulty)
{
    const struct catalogue *catalogue = batch->hunter->hunt->catalogue;
    struct fault *fault = batch->fault;
    size_t claims = 0;

    for (int first_rows = 1; first_rows >= 0; first_rows--) {
        for (struct claim *claim = fault->claims; claim < fault->claims + fault->claim_count; claim++) {
            bool first = true;

            for (size_t i = 0; i < catalogue->case_count && is_open(batch, claim); i++) {
                const struct test_case *test = catalogue->cases[i];

                if (strcmp(test->base_id, claim->test->base_id) != 0 ||
                    !names_have(test->catches, fault->name))
                    continue;
                struct job job = job_new(fault->arena, test, faulty);

                if (!job.inapplicable && first == first_rows)
                    add_job(batch, job, claim);
                first &= job.inapplicable != NULL;
            }
        }
        claims = first_rows ? batch->count : claims;
    }
    return claims;
}

static bool has_open_claim(const struct fault *fault)
{
    for (size_t i = 0; i < fault->claim_count; i++)
        if (!claim_holds(&fault->claims[i]))
            return true;
    return false;
}

/* How many cases to run at once: where one catch is enough, more would mostly be wasted. */
static size_t workers_for(const struct batch *batch, size_t claims)
{
    enum { WORKERS_FOR_ONE_CATCH = 2 };
    size_t most = has_open_claim(batch->fault) ? WORKERS_PER_FAULT : WORKERS_FOR_ONE_CATCH;

    return claims < most ? claims : most;
}

static void try_setting(struct hunter *hunter, struct fault *fault, struct setting *setting)
{
    const char *error = NULL;
    char *sdk_error = NULL;
    struct batch batch = { .hunter = hunter, .fault = fault, .setting = open_setting(setting, &error) };
    struct target faulty = batch.setting ? *batch.setting : (struct target){ 0 };

    faulty.options.faults[0] = fault->name;
    if (batch.setting && fault->sdk)
        faulty.sdk = sdk_new(&(struct sdk_choice){ .spec = fault->sdk, .fault = fault->name }, &sdk_error);
    if (!batch.setting || sdk_error) {
        for (size_t i = 0; i < fault->claim_count; i++)
            fault->claims[i].doubt = arena_dup(fault->arena, str_from(error ? error : sdk_error));
        free(sdk_error);
        return;
    }
    batch.decided = fault_catch(fault, faulty.dialect) != NULL;

    size_t claims = add_claims(&batch, &faulty);

    run_batch(&batch, (struct schedule){ .workers = workers_for(&batch, claims),
                                         .options.thrifty = true,
                                         .is_settled = is_settled,
                                         .on_end = on_faulty_end });
    if (fault->sdk)
        sdk_free(faulty.sdk);
}

static bool is_worth_trying(const struct target_options *options, const struct fault *fault)
{
    enum dialect dialect = str_is(str_from(options->dialect), "http") ? DIALECT_HTTP : DIALECT_GRPC;
    bool unseen = !fault_catch(fault, dialect) && fault->due[dialect] != EFFECT_NONE;
    bool usual = !options->image && !options->contract && !options->emulate;

    if (options->sdk || fault->sdk)
        return str_eq(str_from(options->sdk), str_from(fault->sdk));
    return fault->acts[dialect] && (usual || unseen || has_open_claim(fault));
}

static void advance(struct hunter *hunter, const char *what)
{
    pthread_mutex_lock(&hunter->lock);
    hunter->hunt->on_progress(++hunter->done, hunter->total, what);
    pthread_mutex_unlock(&hunter->lock);
}

static void *hunt_faults(void *arg)
{
    struct hunter *hunter = arg;

    for (;;) {
        pthread_mutex_lock(&hunter->lock);
        size_t index = hunter->next++;

        pthread_mutex_unlock(&hunter->lock);
        if (index >= hunter->hunt->fault_count)
            return NULL;
        struct fault *fault = hunter->hunt->faults[index];

        for (size_t i = 0; i < hunter->setting_count && !interrupted(); i++)
            if (is_worth_trying(&hunter->settings[i].options, fault))
                try_setting(hunter, fault, &hunter->settings[i]);
        advance(hunter, fault->name);
    }
}

static void on_control_end(void *arg, const struct job *job, json_t *attempt)
{
    const struct batch *batch = arg;
    const struct hunt *hunt = batch->hunter->hunt;
    const json_t *failures = json_object_get(attempt, "failures");

    for (size_t i = 0; i < hunt->fault_count; i++) {
        struct fault *fault = hunt->faults[i];

        for (struct claim *claim = fault->claims; claim < fault->claims + fault->claim_count; claim++) {
            struct catch *catch = &claim->catches[job->target->dialect];

            if (catch->row != job->test || catch->setting != job->target)
                continue;
            for (size_t j = 0; j < json_array_size(failures); j++) {
                const json_t *failure = json_array_get(failures, j);

                if (str_is(json_get_str(failure, "clause"), catch->clauses[0]))
                    catch->fails_anyway =
                        arena_printf(fault->arena, "as %s by %s: %s", job->test->id, job->target->contract,
                                     json_get_str(failure, "message").ptr);
            }
            if (result_verdict(attempt) == VERDICT_NOT_MEASURED) {
                catch->row = NULL;
                claim->doubt = arena_dup(fault->arena, json_get_str(attempt, "reason"));
            }
        }
    }
    json_decref(attempt);
    advance(batch->hunter, job->test->id);
}

static void add_controls(struct batch *batch, struct fault *fault, struct claim *claim)
{
    for (const struct catch *catch = claim->catches; catch < claim->catches + DIALECT_COUNT; catch ++) {
        bool wanted = catch->row != NULL;

        for (size_t i = 0; i < batch->count; i++)
            wanted &= batch->jobs[i].test != catch->row || batch->jobs[i].target != catch->setting;
        if (wanted)
            add_job(batch, job_new(fault->arena, catch->row, catch->setting), claim);
    }
}

/* A case that fails with a fault shows nothing unless it passes without. */
static void run_controls(struct hunter *hunter)
{
    const struct hunt *hunt = hunter->hunt;
    struct batch batch = { .hunter = hunter };

    for (size_t i = 0; i < hunt->fault_count; i++)
        for (size_t j = 0; j < hunt->faults[i]->claim_count; j++)
            add_controls(&batch, hunt->faults[i], &hunt->faults[i]->claims[j]);
    hunter->done = 0;
    hunter->total = batch.count;
    run_batch(&batch, (struct schedule){ .workers = hunt->workers, .on_end = on_control_end });
}

static void add_setting(struct hunter *hunter, struct target_options options)
{
    for (size_t i = 0; options.sdk && i < hunter->setting_count; i++)
        if (str_is(str_from(hunter->settings[i].options.sdk), options.sdk))
            return;
    if (hunter->setting_count < MAX_SETTINGS)
        hunter->settings[hunter->setting_count++] =
            (struct setting){ .options = options, .lock = PTHREAD_MUTEX_INITIALIZER };
}

void hunt_run(const struct hunt *hunt)
{
    struct hunter *hunter = NEW(struct hunter);
    size_t helper_count = (hunt->workers - 1) * 2 / 3, started = 0;
    pthread_t *helpers = xcalloc(helper_count + 1, sizeof(*helpers));

    *hunter = (struct hunter){ .hunt = hunt, .lock = PTHREAD_MUTEX_INITIALIZER, .total = hunt->fault_count };
    for (size_t i = 0; i < COUNT(wire_settings); i++)
        add_setting(hunter, wire_settings[i]);
    for (size_t i = 0; i < sdk_fault_count; i++)
        add_setting(hunter, (struct target_options){ .sdk = sdk_faults[i].sdk });
    for (size_t i = 0; i < helper_count; i++)
        started += pthread_create(&helpers[started], NULL, hunt_faults, hunter) == 0;
    hunt_faults(hunter);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    run_controls(hunter);
    for (size_t i = 0; i < hunter->setting_count; i++) {
        target_close(hunter->settings[i].target);
        free(hunter->settings[i].error);
    }
    free(helpers);
    free(hunter);
}
