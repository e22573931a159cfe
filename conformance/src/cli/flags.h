/* The flags that the subcommands of this folder share. A bad value ends the program with status 2. */
#pragma once

#include "plan/plan.h"

enum { FLAG_CASES = 0x2000, FLAG_FILTER, FLAG_SKIP, FLAG_JOBS, FLAG_TIME_SCALE };

// clang-format off
#define CASES_FLAG { "cases", required_argument, NULL, FLAG_CASES }, { "help", no_argument, NULL, 'h' }
#define SELECTION_FLAGS \
    { "filter", required_argument, NULL, FLAG_FILTER }, { "skip", required_argument, NULL, FLAG_SKIP }
#define PACE_FLAGS \
    { "jobs", required_argument, NULL, FLAG_JOBS }, { "time-scale", required_argument, NULL, FLAG_TIME_SCALE }
// clang-format on

#define CASES_HELP "  --cases DIR           add your own cases and clauses; may be repeated\n"
#define SELECTION_HELP \
    "  --filter GLOB         only cases with such an id, area or clause; may be repeated\n" \
    "  --skip GLOB           leave such cases out; may be repeated\n"
#define PACE_HELP \
    "  --jobs N              how many run at once\n" \
    "  --time-scale X        multiply every time bound, for a slow target\n"

struct flags {
    const char **cases;
    struct selection selection;
    size_t jobs;       /* 0 if not given */
    double time_scale; /* likewise */
};

/* As getopt_long, but it takes the flags above into `flags` itself. It answers --help with `help` and its
 * sequel, which may be NULL, and an unknown flag with a hint; either ends the program. */
int flags_next(struct flags *flags, int argc, char **argv, const struct option *table, const char *help,
               const char *sequel);
void flags_clear(struct flags *flags);
/* A whole number from 1 to `max`. */
size_t flag_count(const char *flag, const char *value, size_t max);
/* The argument after the flags, or NULL; more than `most` are an error. */
const char *flags_operand(int argc, char **argv, int most);
/* NULL, after printing why, if a file is bad. */
struct catalogue *flags_catalogue(const struct flags *flags);
