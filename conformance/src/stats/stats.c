#include "stats/stats.h"

#include <math.h>

#include "common/mem.h"

/* Keeps the logarithm finite; no clock resolves less. */
static const double SMALLEST = 1e-6;
static const struct estimate UNKNOWN = { NAN, NAN, NAN };

void samples_add(struct samples *samples, double value, size_t round)
{
    PUSH(samples->items, samples->count) = (struct sample){ value, round };
}

void samples_free(struct samples *samples)
{
    free(samples->items);
    *samples = (struct samples){ 0 };
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

/* The mean of the values at two ranks, which count from 0. */
static double at_ranks(const struct sample *items, size_t count, size_t first, size_t second)
{
    double *sorted = xcalloc(count, sizeof(*sorted));

    for (size_t i = 0; i < count; i++)
        sorted[i] = items[i].value;
    qsort(sorted, count, sizeof(*sorted), by_value);
    double value = (sorted[first] + sorted[second]) / 2;
    free(sorted);
    return value;
}

static double median(const struct sample *items, size_t count)
{
    return at_ranks(items, count, (count - 1) / 2, count / 2);
}

/* One sample a round: the logarithm of that round's median. */
static struct samples log_medians(const struct samples *samples)
{
    struct samples rounds = { 0 };

    for (size_t start = 0, end = 0; start < samples->count; start = end) {
        size_t round = samples->items[start].round;

        while (end < samples->count && samples->items[end].round == round)
            end++;
        samples_add(&rounds, log(fmax(median(samples->items + start, end - start), SMALLEST)), round);
    }
    return rounds;
}

double stats_mean(const struct samples *samples)
{
    double sum = 0;

    for (size_t i = 0; i < samples->count; i++)
        sum += samples->items[i].value;
    return samples->count > 0 ? sum / samples->count : NAN;
}

/* The squared standard error of `centre`. */
static double error_squared(const struct samples *samples, double centre)
{
    double sum = 0;

    for (size_t i = 0; i < samples->count; i++)
        sum += pow(samples->items[i].value - centre, 2);
    return samples->count > 1 ? sum / (samples->count - 1) / samples->count : NAN;
}

/* The 97.5th percentile of Student's t. Beyond the table a series is right to three digits. */
static double student(double freedom)
{
    static const double table[] = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262 };
    size_t whole = freedom >= 1 ? (size_t)freedom : 1;

    if (whole <= COUNT(table))
        return table[whole - 1];
    return 1.96 + 2.372 / freedom + 3.1 / (freedom * freedom);
}

static struct estimate around(double log_centre, double squared_error, double freedom)
{
    double half = student(freedom) * sqrt(squared_error);

    return (struct estimate){ exp(log_centre), exp(log_centre - half), exp(log_centre + half) };
}

struct estimate stats_median(const struct samples *samples)
{
    if (samples->count == 0)
        return UNKNOWN;
    double value = median(samples->items, samples->count);
    double centre = log(fmax(value, SMALLEST));
    struct samples rounds = log_medians(samples);
    /* A median varies pi/2 times as much as a mean. */
    struct estimate estimate = around(centre, error_squared(&rounds, centre) * M_PI_2, rounds.count - 1.0);

    estimate.value = value;
    samples_free(&rounds);
    return estimate;
}

double stats_p95(const struct samples *samples)
{
    if (samples->count < STATS_P95_MIN_SAMPLES)
        return NAN;
    size_t rank = (samples->count * 95 + 99) / 100 - 1;
    return at_ranks(samples->items, samples->count, rank, rank);
}

double stats_max(const struct samples *samples)
{
    double max = NAN;

    for (size_t i = 0; i < samples->count; i++)
        max = fmax(max, samples->items[i].value);
    return max;
}

struct estimate stats_paired_ratio(const struct samples *a, const struct samples *b)
{
    struct samples x = log_medians(a), y = log_medians(b), differences = { 0 };

    for (size_t i = 0, j = 0; i < x.count; i++) {
        while (j < y.count && y.items[j].round < x.items[i].round)
            j++;
        if (j < y.count && y.items[j].round == x.items[i].round)
            samples_add(&differences, x.items[i].value - y.items[j].value, x.items[i].round);
    }
    double centre = stats_mean(&differences);
    struct estimate estimate = around(centre, error_squared(&differences, centre), differences.count - 1.0);

    samples_free(&x);
    samples_free(&y);
    samples_free(&differences);
    return estimate;
}

struct estimate stats_ratio(const struct samples *a, const struct samples *b)
{
    struct samples x = log_medians(a), y = log_medians(b);
    double of_x = error_squared(&x, stats_mean(&x)), of_y = error_squared(&y, stats_mean(&y));
    double freedom = pow(of_x + of_y, 2) / (of_x * of_x / (x.count - 1.0) + of_y * of_y / (y.count - 1.0));
    struct estimate estimate = around(stats_mean(&x) - stats_mean(&y), of_x + of_y, freedom);

    samples_free(&x);
    samples_free(&y);
    return estimate;
}

static double log_choose(double n, double k)
{
    int sign;

    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

double stats_chance_of_excess(struct tally a, struct tally b)
{
    size_t hits = a.hits + b.hits;
    double chance = 0;

    for (size_t k = a.hits; k <= hits && k <= a.count; k++)
        chance +=
            exp(log_choose(a.count, k) + log_choose(b.count, hits - k) - log_choose(a.count + b.count, hits));
    return chance;
}
