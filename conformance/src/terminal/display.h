/* A run as people see it. */
#pragma once

#include "result/result.h"
#include "run/run.h"

struct display {
    const json_t *result;
    bool verbose; /* every case gets a line, and every failure its whole story */

    /* private */
    size_t failed, done, total;
    uint64_t began_ms;
};

void display_begin(struct display *display, const struct run *run);
/* For struct run, with the display as `arg`. */
void display_case(void *arg, const struct job *job, const json_t *entry);
void display_tick(void *arg, const struct job *slowest);
void display_end(const struct display *display);

/* The leading findings, or `all` of them. */
void display_findings(const json_t *result, bool all);
/* Each failure with its clause, the line of the case, the exchange and the command that reruns it. */
void display_failure(const json_t *result, const json_t *entry);
