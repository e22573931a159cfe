#include "bench/rounds.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench/contention.h"
#include "bench/measure.h"
#include "bench/tree.h"
#include "bench/trial.h"
#include "common/json.h"
#include "target/interrupt.h"

struct round {
    struct bench *bench;
    size_t number;
    struct site sites[BENCH_MAX_SUBJECTS];
};

struct series *bench_series(const struct bench *bench, size_t subject, size_t workload)
{
    return &bench->series[workload * bench->subject_count + subject];
}

static void show_progress(const struct round *round, const char *what, const char *language)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[Kround %zu of %zu: %.40s %.16s", round->number + 1, round->bench->rounds,
                what, language);
}

static void skip_if_impossible(const struct subject *subject, const struct workload *workload,
                               struct series *series)
{
    if (workload->language && !subject_has(subject, workload->language->name))
        series->skipped = xasprintf("the target has no %s", workload->language->name);
    else if (!subject->launched && (workload->measure->needs_launch || workload->sandbox_envs.count > 0))
        series_skip(series, "an address gives no fresh sandbox");
}

static bool is_due(const struct bench *bench, size_t subject, size_t workload)
{
    return !interrupted() && !bench->subjects[subject].problem &&
           !bench_series(bench, subject, workload)->skipped;
}

/* So that no subject pays for what another still does in the background. */
static void settle_all(const struct round *round)
{
    for (size_t i = 0; i < round->bench->subject_count; i++)
        if (round->sites[i].pid > 0)
            tree_settle(round->sites[i].pid);
}

static struct trial trial_at(const struct round *round, struct site *site, const struct workload *workload,
                             struct series *series)
{
    return (struct trial){
        .all = &round->bench->workloads,
        .workload = workload,
        .series = series,
        .site = site,
        .stop = interrupt_latch(),
        .round = round->number,
    };
}

static void take_turn(const struct round *round, struct site *site, size_t subject, size_t index)
{
    const struct workload *workload = &round->bench->workloads.items[index];
    struct trial trial = trial_at(round, site, workload, bench_series(round->bench, subject, index));
    size_t failures = trial.series->failures;

    if (trial_is_stuck(&trial))
        return;
    show_progress(round, workload->name, workload->language ? workload->language->name : "");
    if (workload->measure->needs_pid && site->pid == 0)
        series_skip(trial.series, "the agent is no process of this machine");
    else
        workload->measure->take(&trial);
    trial_remove_context(&trial);
    trial.series->failed_rounds += trial.series->failures > failures;
}

/* A first cell follows the launch at once, as a user's does, and its second cell follows it. */
static void launch(struct round *round, size_t subject)
{
    struct bench *bench = round->bench;
    const struct workloads *all = &bench->workloads;
    struct site *site = &round->sites[subject];
    bool needed = false;

    for (size_t i = 0; i < all->count; i++)
        needed |= is_due(bench, subject, i) && all->items[i].measure->phase != PHASE_ALONE;
    settle_all(round);
    show_progress(round, "launch", "");
    if (!needed || !site_open(site, &bench->subjects[subject], NULL, 0))
        return;
    for (size_t language = 0; language <= all->language_count; language++)
        for (size_t i = 0; i < all->count; i++)
            if (all->items[i].language == (language > 0 ? &all->languages[language - 1] : NULL) &&
                all->items[i].measure->phase == PHASE_FRESH && is_due(bench, subject, i))
                take_turn(round, site, subject, i);
}

static void take_turns(struct round *round, enum phase phase)
{
    struct bench *bench = round->bench;

    for (size_t i = 0; i < bench->workloads.count; i++) {
        const struct workload *workload = &bench->workloads.items[i];

        for (size_t turn = 0; workload->measure->phase == phase && turn < bench->subject_count; turn++) {
            size_t subject = (round->number + i + turn) % bench->subject_count;
            struct variables envs = workload->sandbox_envs;
            struct site own = { 0 }, *site = &round->sites[subject];

            if (!is_due(bench, subject, i))
                continue;
            if (phase == PHASE_ALONE || envs.count > 0) {
                if (!site_open(site = &own, &bench->subjects[subject], envs.items, envs.count))
                    continue;
                if (own.pid > 0)
                    tree_settle(own.pid);
            }
            settle_all(round);
            take_turn(round, site, subject, i);
            site_close(&own);
        }
    }
}

static void ask(struct trial *trial, const struct bench_language *language, struct str code, json_t *answers,
                const char *key)
{
    char *answer = code.len > 0 && trial_warm_up(trial, language) ? trial_ask(trial, language, code) : NULL;

    if (answer)
        json_object_set_new(answers, key, json_text(str_from(answer)));
    trial_remove_context(trial);
    free(answer);
}

/* Asks for the machine, and for the version of each kernel that a workload uses. */
static void describe(struct round *round, struct site *site)
{
    const struct workloads *all = &round->bench->workloads;
    struct series unused = { 0 };
    struct trial trial =
        trial_at(round, site, &(struct workload){ .deadline_ms = all->deadline_ms }, &unused);
    json_t *about = site->subject->about;

    for (const struct bench_language *language = all->languages;
         language < all->languages + all->language_count; language++) {
        bool used = false;

        for (size_t i = 0; i < all->count; i++)
            used |= all->items[i].language == language;
        if (interrupted() || !subject_has(site->subject, language->name) ||
            site->stuck[language - all->languages])
            continue;
        if (used)
            ask(&trial, language, language->version, json_object_get(about, "versions"), language->name);
        if (strcmp(language->name, "python") == 0)
            ask(&trial, language, all->machine, about, "machine");
    }
    series_free(&unused);
}

static void run_round(struct bench *bench, size_t number)
{
    struct round round = { .bench = bench, .number = number };

    if (!isatty(STDERR_FILENO))
        fprintf(stderr, "round %zu of %zu\n", number + 1, bench->rounds);
    for (size_t turn = 0; turn < bench->subject_count; turn++)
        launch(&round, (number + turn) % bench->subject_count);
    take_turns(&round, PHASE_SHARED);
    for (size_t i = 0; i < bench->subject_count; i++) {
        if (number == 0 && round.sites[i].transport)
            describe(&round, &round.sites[i]);
        site_close(&round.sites[i]);
    }
    take_turns(&round, PHASE_ALONE);
}

void bench_run(struct bench *bench)
{
    bench->series = xcalloc(bench->subject_count * bench->workloads.count, sizeof(*bench->series));
    for (size_t subject = 0; subject < bench->subject_count; subject++)
        for (size_t i = 0; !bench->subjects[subject].problem && i < bench->workloads.count; i++)
            skip_if_impossible(&bench->subjects[subject], &bench->workloads.items[i],
                               bench_series(bench, subject, i));
    samples_add(&bench->contention, contention_measure(), 0);
    for (size_t number = 0; number < bench->rounds && !interrupted(); number++) {
        run_round(bench, number);
        samples_add(&bench->contention, contention_measure(), number);
    }
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

void bench_close(struct bench *bench)
{
    for (size_t i = 0; bench->series && i < bench->subject_count * bench->workloads.count; i++)
        series_free(&bench->series[i]);
    free(bench->series);
    samples_free(&bench->contention);
    for (size_t i = 0; i < bench->subject_count; i++)
        subject_close(&bench->subjects[i]);
}
