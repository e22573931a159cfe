#include <math.h>

#include "common/tests/check.h"
#include "stats/stats.h"

static struct samples one_a_round(const double *values, size_t count)
{
    struct samples samples = { 0 };

    for (size_t i = 0; i < count; i++)
        samples_add(&samples, values[i], i);
    return samples;
}

static void assert_near(double got, double want)
{
    if (!(fabs(got - want) <= 1e-3 * fabs(want)))
        fail_msg("%g != %g", got, want);
}

TEST(what_the_samples_cannot_support_is_withheld)
{
    struct samples samples = { 0 };

    assert_true(isnan(stats_median(&samples).value) && isnan(stats_max(&samples)));
    assert_true(isnan(stats_paired_ratio(&samples, &samples).value));
    assert_true(isnan(stats_ratio(&samples, &samples).value));
    for (int i = 1; i < STATS_P95_MIN_SAMPLES; i++)
        samples_add(&samples, i, 0);
    assert_near(stats_median(&samples).value, 29.5);
    assert_true(isnan(stats_p95(&samples)));
    assert_true(isnan(stats_median(&samples).low) && isnan(stats_paired_ratio(&samples, &samples).high));
    assert_true(isnan(stats_ratio(&samples, &samples).low));
    samples_free(&samples);
}

TEST(the_slowest_samples_are_kept)
{
    struct samples samples = { 0 };

    for (int i = 100; i > 0; i--)
        samples_add(&samples, i == 100 ? 16000 : i, 0);
    assert_near(stats_p95(&samples), 95);
    assert_near(stats_max(&samples), 16000);
    samples_free(&samples);
}

TEST(pairing_cancels_what_slows_both)
{
    struct samples a = one_a_round((double[]){ 2, 20, 200, 7 }, 4);
    struct samples b = one_a_round((double[]){ 1, 10, 100 }, 3);
    struct estimate paired = stats_paired_ratio(&a, &b);

    assert_near(paired.low, 2);
    assert_near(paired.high, 2);
    assert_true(stats_ratio(&a, &b).low < 1);
    samples_free(&a);
    samples_free(&b);
}

TEST(a_ratio_has_students_interval)
{
    /* Log ratios of 0, 1 and 2 have a mean of 1 and a standard error of 1/sqrt(3). */
    struct samples a = one_a_round((double[]){ 1, M_E, M_E * M_E }, 3);
    struct samples b = one_a_round((double[]){ 1, 1, 1 }, 3);

    assert_near(stats_paired_ratio(&a, &b).high, exp(1 + 4.303 / sqrt(3)));
    assert_near(stats_ratio(&a, &b).value, M_E);
    samples_free(&a);
    samples_free(&b);
}

static double normal(unsigned short seed[3])
{
    return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

/* Each round has a speed of its own, as sandboxes do. */
static struct samples simulate(unsigned short seed[3], double median, size_t rounds, size_t each)
{
    struct samples samples = { 0 };

    for (size_t round = 0; round < rounds; round++) {
        double speed = 0.2 * normal(seed);

        for (size_t i = 0; i < each; i++)
            samples_add(&samples, median * exp(speed + 0.3 * normal(seed)), round);
    }
    return samples;
}

static bool covers(struct estimate estimate, double truth)
{
    return estimate.low <= truth && truth <= estimate.high;
}

TEST(intervals_hold_the_truth_19_times_in_20)
{
    static const struct {
        size_t rounds, each;
    } rows[] = { { 3, 1 }, { 5, 20 }, { 30, 1 } };
    unsigned short seed[3] = { 1, 2, 3 };

    for (size_t row = 0; row < COUNT(rows); row++) {
        int medians = 0, paired = 0, separate = 0;

        for (int trial = 0; trial < 2000; trial++) {
            struct samples a = simulate(seed, 6, rows[row].rounds, rows[row].each);
            struct samples b = simulate(seed, 2, rows[row].rounds, rows[row].each);

            medians += covers(stats_median(&a), 6);
            paired += covers(stats_paired_ratio(&a, &b), 3);
            separate += covers(stats_ratio(&a, &b), 3);
            samples_free(&a);
            samples_free(&b);
        }
        assert_in_range(medians, 1870, 1990);
        assert_in_range(paired, 1870, 1930);
        assert_in_range(separate, 1870, 1990);
    }
}

TEST(an_excess_has_fishers_chance)
{
    static const struct {
        struct tally a, b;
        double chance;
    } rows[] = {
        { { 5, 5 }, { 0, 5 }, 1.0 / 252 }, { { 4, 5 }, { 1, 5 }, 26.0 / 252 }, { { 1, 50 }, { 0, 50 }, 0.5 },
        { { 0, 5 }, { 5, 5 }, 1 },         { { 5, 5 }, { 0, 0 }, 1 },
    };

    for (size_t i = 0; i < COUNT(rows); i++)
        assert_true(fabs(stats_chance_of_excess(rows[i].a, rows[i].b) - rows[i].chance) < 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_samples_cannot_support_is_withheld),
        cmocka_unit_test(the_slowest_samples_are_kept),
        cmocka_unit_test(pairing_cancels_what_slows_both),
        cmocka_unit_test(a_ratio_has_students_interval),
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(an_excess_has_fishers_chance),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
