/* The ways of measuring that a workload can name. */
#pragma once

#include <stdbool.h>

struct trial;

/* Which sandbox of a round a measure gets. */
enum phase {
    PHASE_FRESH,  /* the shared one, straight after its launch */
    PHASE_SHARED, /* the shared one, taking turns with the other subjects */
    PHASE_ALONE,  /* one of its own, when no other is alive */
};

struct measure {
    const char *name;
    const char *unit;
    enum phase phase;
    bool runs_cell;
    bool reads_number; /* its cell gives the figure, so need not say what it gives */
    bool needs_launch; /* a target that is only an address cannot give it */
    bool needs_pid;
    /* Takes this round's samples. It may leave the trial's context for the caller to remove. */
    void (*take)(struct trial *trial);
};

enum { MEASURE_COUNT = 17 };
extern const struct measure measures[MEASURE_COUNT];
