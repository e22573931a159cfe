/* What result.json says before any case has run. */
#include <sys/utsname.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/json.h"
#include "run/attempt.h"
#include "run/run.h"
#include "sdk/sdk.h"

static json_t *text_or_null(const char *text)
{
    return text ? json_text(str_from(text)) : NULL;
}

static json_t *list_of(const char *const *texts)
{
    json_t *list = json_array();

    for (; texts && *texts; texts++)
        json_array_append_new(list, text_or_null(*texts));
    return list;
}

json_t *run_describe_target(struct target *const *targets, size_t count)
{
    const struct target *first = targets[0];
    json_t *contracts = json_object(), *features = json_object();
    const char *problem = NULL;

    for (size_t i = 0; i < count; i++) {
        const struct target *target = targets[i];

        json_object_set_new(contracts, dialect_name(target->dialect), json_string(target->contract));
        json_object_set_new(features, dialect_name(target->dialect), list_of(target->features));
        problem = problem ? problem : target->problem;
    }
    return must(
        json_pack("{s:o,s:o,s:o,s:o,s:b,s:b,s:b,s:o*,s:o*,s:o*,s:o*,s:o*}", "name", text_or_null(first->name),
                  "contracts", contracts, "features", features, "faults", list_of(first->options.faults),
                  "guest", first->guest, "probed", first->probed, "emulated", first->emulated, "image",
                  text_or_null(first->image), "emulate", text_or_null(first->options.emulate), "sdk",
                  first->sdk ? json_sprintf("%s@%s", sdk_name(first->sdk), sdk_version(first->sdk)) : NULL,
                  "file_sha256", text_or_null(first->file_sha256), "problem", text_or_null(problem)));
}

static json_t *describe_machine(void)
{
    struct utsname name = { 0 };

    uname(&name);
    return must(json_pack("{s:o,s:s,s:i}", "os", json_sprintf("%s %s", name.sysname, name.release), "arch",
                          name.machine, "cpus", (int)sysconf(_SC_NPROCESSORS_ONLN)));
}

static json_t *list_unmatched(const struct run *run)
{
    json_t *unmatched = json_array();

    for (const char **glob = run->selection->filters; glob && *glob; glob++) {
        bool fits = false;

        for (size_t i = 0; i < run->catalogue->case_count && !fits; i++)
            fits = case_fits(run->catalogue->cases[i], *glob);
        if (!fits)
            json_array_append_new(unmatched, text_or_null(*glob));
    }
    return unmatched;
}

static json_t *describe_partial(const struct run *run)
{
    const struct selection *selection = run->selection;
    json_t *partial = json_object(), *unmatched = list_unmatched(run);

    if (selection->filters)
        json_object_set_new(partial, "filter", list_of(selection->filters));
    if (json_array_size(unmatched) > 0)
        json_object_set(partial, "unmatched", unmatched);
    if (selection->skips)
        json_object_set_new(partial, "skip", list_of(selection->skips));
    if (selection->shard)
        json_object_set_new(
            partial, "shard",
            json_pack("{s:i,s:i}", "index", (int)selection->shard, "count", (int)selection->shard_count));
    if (run->plan->left_out > 0)
        json_object_set_new(partial, "left_out", json_integer((json_int_t)run->plan->left_out));
    json_object_set_new(partial, "interrupted", json_true());
    json_decref(unmatched);
    return partial;
}

/* All of them, since a stream's clauses can fail in any case. */
static json_t *describe_clauses(const struct run *run)
{
    json_t *clauses = json_object();

    for (size_t i = 0; i < run->catalogue->clause_count; i++) {
        const struct clause *clause = run->catalogue->clauses[i];
        json_t *levels = json_object();

        for (size_t j = 0; j < run->target_count; j++) {
            enum level level = job_level(&(struct job){ .target = run->targets[j] }, clause);

            if (level != LEVEL_NONE)
                json_object_set_new(levels, dialect_name(run->targets[j]->dialect),
                                    json_string(level_names[level]));
        }
        json_object_set_new(clauses, clause->id,
                            json_pack("{s:s,s:s,s:s,s:o,s:o*}", "area", clause->area, "text", clause->text,
                                      "source", clause->source, "levels", levels, "explains",
                                      *clause->explains ? list_of(clause->explains) : NULL));
    }
    return clauses;
}

static json_t *describe_case(const struct run *run, const struct job *job)
{
    const struct test_case *test = job->test;
    const char *dialect = dialect_name(job->target->dialect);
    struct evbuffer *rerun = buffer_new();
    json_t *clauses = json_array();

    buffer_add(rerun, str_from(run->rerun));
    argument_add(rerun, "--dialect", job->target->reference ? dialect : NULL);
    argument_add(rerun, "--filter", test->id);
    for (size_t i = 0; i < test->clause_count; i++)
        if (job->level == LEVEL_NONE || job_level(job, test->clauses[i]) != LEVEL_NONE)
            json_array_append_new(clauses, json_string(test->clauses[i]->id));

    json_t *entry = must(json_pack("{s:s,s:s,s:o,s:i,s:s,s:s,s:o,s:s,s:i,s:o}", "id", test->id, "title",
                                   test->title, "file", text_or_null(test->node->file->path), "line",
                                   test->node->line, "language", test->language, "dialect", dialect,
                                   "clauses", clauses, "level", job->level == LEVEL_MUST ? "must" : "should",
                                   "calls", (int)test->calls, "rerun", json_text(buffer_str(rerun))));

    json_object_update_new(entry, job->inapplicable
                                      ? attempt_skipped(job, VERDICT_NOT_APPLICABLE, job->inapplicable)
                                      : attempt_skipped(job, VERDICT_NOT_MEASURED, "interrupted"));
    evbuffer_free(rerun);
    return entry;
}

json_t *run_outline(const struct run *run)
{
    const struct plan *plan = run->plan;
    json_t *cases = json_array();
    char started[CLOCK_ISO_SIZE];

    clock_iso(clock_unix_ns(), started);
    for (size_t i = 0; i < plan->job_count; i++)
        json_array_append_new(cases, describe_case(run, &plan->jobs[i]));

    json_t *result = must(json_pack(
        "{s:i,s:n,s:n,s:s,s:s,s:i,s:i,s:b,s:b,s:f,s:i,s:o,s:o,s:{s:i,s:s},s:o,s:[],s:n,s:n,s:o,s:o}",
        "format", RESULT_FORMAT, "answers", "findings", "tool", CELLCHECK_VERSION, "started", started,
        "elapsed_ms", 0, "sandboxes", 0, "strict", run->rules.strict, "compatibility_only",
        run->rules.compatibility_only, "time_scale", run->time_scale, "repeat", (int)run->repeat, "target",
        run_describe_target(run->targets, run->target_count), "machine", describe_machine(), "plan", "count",
        (int)plan->selected, "hash", plan->hash, "partial", describe_partial(run), "problems", "summary",
        "exit_status", "clauses", describe_clauses(run), "cases", cases));

    result_tally(result);
    return result;
}
