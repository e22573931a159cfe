/* One workload's turn in one sandbox: calls that are checked, with their failures counted. */
#pragma once

#include "bench/series.h"
#include "bench/subject.h"

struct trial {
    const struct workloads *all;
    const struct workload *workload;
    struct series *series;
    struct site *site;
    struct latch *stop;
    size_t round;
    char *context; /* the id of a context that the trial made, or NULL */
};

/* Whether a call in the workload's language has gone unanswered in this sandbox. */
bool trial_is_stuck(const struct trial *trial);

/* Each call returns the milliseconds that it took, or NAN once it has told the series why not. So a sum
 * of calls is NAN if any of them failed. */

/* Any step that must end well. `seen`, unless NULL, then gets the observation, for the caller to free. */
double trial_call(struct trial *trial, const struct step *step, struct observation **seen);
/* A cell in the trial's own context if it has one, else in the default context of `language`. */
double trial_cell(struct trial *trial, const struct bench_language *language, const struct cell *cell,
                  struct variables envs);
/* The workload's own cell, with its variables. */
double trial_workload_cell(struct trial *trial);
/* The language's endless cell, which must time out. */
double trial_hang(struct trial *trial, uint64_t timeout_ms);
double trial_create_context(struct trial *trial, const struct bench_language *language);
/* Does nothing if the trial has none. */
void trial_remove_context(struct trial *trial);

/* Readies a context in which `language` has run: the default one if the sandbox is fresh. */
bool trial_warm_up(struct trial *trial, const struct bench_language *language);
/* What `code` printed, or else its value, for the caller to free. NULL if it failed; that is not counted. */
char *trial_ask(struct trial *trial, const struct bench_language *language, struct str code);

/* Keeps `value` as a sample unless it is NAN. */
void trial_record(struct trial *trial, double value);
