/* Summaries of timings, with 95% confidence intervals.
 *
 * Samples of one round share a sandbox and a moment, so they are not independent. Every interval
 * therefore comes from the spread between rounds, and needs at least two of them. Timings are skewed
 * and their errors multiply, so the spread is taken on a logarithmic scale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The fewest samples whose largest exceeds the true 95th percentile 19 times in 20. */
enum { STATS_P95_MIN_SAMPLES = 59 };

struct sample {
    double value;
    size_t round;
};

/* In order of rounds. */
struct samples {
    struct sample *items;
    size_t count;
};

/* What the samples cannot support is NAN. */
struct estimate {
    double value, low, high;
};

/* How often something happened in `count` tries. */
struct tally {
    size_t hits, count;
};

void samples_add(struct samples *samples, double value, size_t round);
void samples_free(struct samples *samples);

struct estimate stats_median(const struct samples *samples);
double stats_mean(const struct samples *samples);
/* By nearest rank. */
double stats_p95(const struct samples *samples);
double stats_max(const struct samples *samples);

/* How many times as long `a` takes as `b`, from the rounds that both have: the geometric mean of the
 * ratios of their medians. What slows both in one round cancels. */
struct estimate stats_paired_ratio(const struct samples *a, const struct samples *b);
/* The same for samples of two separate runs, with Welch's interval. */
struct estimate stats_ratio(const struct samples *a, const struct samples *b);

/* The chance that `a` gets this many of the hits or more, if both have one rate: Fisher's exact test. */
double stats_chance_of_excess(struct tally a, struct tally b);
