#include "bench/trial.h"

#include <math.h>
#include <openssl/sha.h>
#include <string.h>

#include "common/bytes.h"
#include "common/utf8.h"

enum { QUOTED_BYTES = 200 };

bool trial_is_stuck(const struct trial *trial)
{
    return trial->workload->language && trial->site->stuck[trial->workload->language - trial->all->languages];
}

static struct observation *call(struct trial *trial, const struct step *step)
{
    /* A context must be removed even after Ctrl-C, and for that its id must arrive. */
    bool must_finish = step->op == OP_CREATE_CONTEXT || step->op == OP_REMOVE_CONTEXT;
    const struct target *target = trial->site->subject->target;
    struct call how = { .deadline_ms =
                            (uint64_t)(trial->workload->deadline_ms * (target ? target->time_scale : 1)),
                        .cancel = must_finish ? NULL : trial->stop,
                        .quiet = true };
    struct observation *seen = transport_call(trial->site->transport, step, &how);

    if (seen->outcome == OUTCOME_NO_ANSWER && trial->workload->language)
        trial->site->stuck[trial->workload->language - trial->all->languages] = true;
    return seen;
}

static char *quote(const char *what, struct str got, const char *wanted)
{
    struct str shown = utf8_prefix(got, QUOTED_BYTES);

    return xasprintf("%s was \"%.*s\"%s (%zu bytes), not %s", what, (int)shown.len,
                     shown.ptr ? shown.ptr : "", shown.len < got.len ? "..." : "", got.len, wanted);
}

/* NULL if the cell gave what it must. */
static char *wrong_output(const struct cell *cell, const struct observation *seen)
{
    if (cell->text.ptr && !str_eq(seen->text, cell->text))
        return quote("the value", seen->text, cell->text.ptr);
    if (cell->out.ptr && !str_eq(seen->out, cell->out))
        return quote("stdout", seen->out, cell->out.ptr);
    if (cell->out_part.len > 0 &&
        (seen->out.len == 0 || !memmem(seen->out.ptr, seen->out.len, cell->out_part.ptr, cell->out_part.len)))
        return xasprintf("stdout (%zu bytes) lacked %s", seen->out.len, cell->out_part.ptr);
    if (cell->result_count > 0 && json_array_size(seen->results) != cell->result_count)
        return xasprintf("%zu of %zu results came", json_array_size(seen->results), cell->result_count);
    if (cell->out_sha256) {
        unsigned char digest[SHA256_DIGEST_LENGTH];
        char hex[2 * sizeof(digest) + 1];

        hex_encode(SHA256((const unsigned char *)seen->out.ptr, seen->out.len, digest), sizeof(digest), hex);
        if (strcasecmp(hex, cell->out_sha256) != 0)
            return xasprintf("stdout (%zu bytes) was incomplete or altered", seen->out.len);
    }
    return NULL;
}

static double judge(struct trial *trial, const struct step *step, const struct observation *seen,
                    enum outcome wanted)
{
    struct str detail = utf8_prefix(seen->message.len > 0 ? seen->message : seen->error.value, QUOTED_BYTES);

    if (seen->outcome == wanted)
        return seen->elapsed_ns / 1e6;
    if (seen->outcome == OUTCOME_UNSUPPORTED)
        series_skip(trial->series, seen->message.len > 0 ? seen->message.ptr : "it has no such call");
    else if (!latch_is_set(trial->stop))
        series_fail(trial->series,
                    xasprintf("%s ended as %s%s%.*s", operation_name(step->op), outcome_name(seen->outcome),
                              detail.len > 0 ? ": " : "", (int)detail.len, detail.ptr ? detail.ptr : ""));
    return NAN;
}

double trial_call(struct trial *trial, const struct step *step, struct observation **seen)
{
    struct observation *observation = call(trial, step);
    double ms = judge(trial, step, observation, OUTCOME_OK);

    if (seen && !isnan(ms))
        *seen = observation;
    else
        observation_free(observation);
    return ms;
}

/* Python is the default language, and the oldest agents and SDKs cannot name one in a cell. */
static struct step run_step(const struct trial *trial, const struct bench_language *language, struct str code)
{
    struct step step = { .op = OP_RUN, .code = code };

    if (trial->context)
        step.context = str_from(trial->context);
    else if (strcmp(language->name, "python") != 0)
        step.language = str_from(language->name);
    return step;
}

double trial_cell(struct trial *trial, const struct bench_language *language, const struct cell *cell,
                  struct variables envs)
{
    struct step step = run_step(trial, language, cell->code);
    struct observation *seen = NULL;

    step.envs = envs.items;
    step.env_count = envs.count;
    double ms = trial_call(trial, &step, &seen);
    if (!seen)
        return NAN;
    char *wrong = wrong_output(cell, seen);
    if (wrong)
        series_fail(trial->series, wrong);
    else if (cell->out_sha256)
        trial->series->output_bytes = seen->out.len;
    observation_free(seen);
    return wrong ? NAN : ms;
}

double trial_workload_cell(struct trial *trial)
{
    return trial_cell(trial, trial->workload->language, &trial->workload->cell, trial->workload->envs);
}

double trial_hang(struct trial *trial, uint64_t timeout_ms)
{
    struct step step = run_step(trial, trial->workload->language, trial->workload->language->hang);

    step.timeout_ms = timeout_ms;
    struct observation *seen = call(trial, &step);
    double ms = judge(trial, &step, seen, OUTCOME_TIMED_OUT);
    observation_free(seen);
    return ms;
}

double trial_create_context(struct trial *trial, const struct bench_language *language)
{
    struct step step = {
        .op = OP_CREATE_CONTEXT,
        .language = str_from(language->name),
        .envs = trial->workload->context_envs.items,
        .env_count = trial->workload->context_envs.count,
    };
    struct observation *seen = NULL;
    double ms = trial_call(trial, &step, &seen);

    if (seen)
        trial->context = str_dup(seen->id);
    observation_free(seen);
    return ms;
}

void trial_remove_context(struct trial *trial)
{
    if (trial->context)
        trial_call(trial, &(struct step){ .op = OP_REMOVE_CONTEXT, .context = str_from(trial->context) },
                   NULL);
    free(trial->context);
    trial->context = NULL;
}

bool trial_warm_up(struct trial *trial, const struct bench_language *language)
{
    bool own = !trial->site->subject->launched || trial->workload->context_envs.count > 0;

    if (own && !trial->context && isnan(trial_create_context(trial, language)))
        return false;
    return !isnan(trial_cell(trial, language, &language->cell, (struct variables){ 0 }));
}

char *trial_ask(struct trial *trial, const struct bench_language *language, struct str code)
{
    struct step step = run_step(trial, language, code);
    struct observation *seen = call(trial, &step);
    struct str answer = utf8_prefix(str_trim(seen->out.len > 0 ? seen->out : seen->text), QUOTED_BYTES);

    if (answer.len > 2 && answer.ptr[0] == '"' && answer.ptr[answer.len - 1] == '"')
        answer = (struct str){ answer.ptr + 1, answer.len - 2 };
    char *copy = seen->outcome == OUTCOME_OK && answer.len > 0 ? str_dup(answer) : NULL;
    observation_free(seen);
    return copy;
}

void trial_record(struct trial *trial, double value)
{
    if (!isnan(value))
        samples_add(&trial->series->samples, value, trial->round);
}
