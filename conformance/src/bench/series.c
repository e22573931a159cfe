#include "bench/series.h"

void series_fail(struct series *series, char *why)
{
    if (series->failures++ == 0)
        series->first_failure = why;
    else
        free(why);
}

void series_skip(struct series *series, const char *why)
{
    if (!series->skipped)
        series->skipped = xstrdup(why);
}

void series_free(struct series *series)
{
    samples_free(&series->samples);
    free(series->first_failure);
    free(series->skipped);
    json_decref(series->kernel_files);
}
