#include "bench/document.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bench/measure.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "report/document.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"

static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static void put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(str_from(text)));
}

static json_t *processor_name(void)
{
    size_t len;
    char *info = file_read("/proc/cpuinfo", 16 << 20, &len);
    const char *line = info ? strstr(info, "model name") : NULL;

    /* Arm processors have only a number. */
    if (info && !line)
        line = strstr(info, "CPU part");
    const char *value = line ? strchr(line, ':') : NULL;
    json_t *name =
        json_text(value ? str_trim((struct str){ value + 1, strcspn(value + 1, "\n") }) : STR("unnamed"));
    free(info);
    return name;
}

json_t *bench_document_begin(void)
{
    char started[CLOCK_ISO_SIZE];
    struct utsname system;
    double load = NAN;

    clock_iso(clock_unix_ns(), started);
    uname(&system);
    getloadavg(&load, 1);
    return must(json_pack("{s:i, s:s, s:s, s:{s:s++, s:s, s:i, s:o, s:o}}", "format", BENCH_FORMAT, "tool",
                          CELLCHECK_VERSION, "started", started, "machine", "os", system.sysname, " ",
                          system.release, "arch", system.machine, "cpus", (int)sysconf(_SC_NPROCESSORS_ONLN),
                          "processor", processor_name(), "load", number(load)));
}

static json_t *texts(const char *const *list)
{
    json_t *array = must(json_array());

    for (; *list; list++)
        json_array_append_new(array, json_text(str_from(*list)));
    return array;
}

static void add_ending(json_t *document, uint64_t elapsed_ms, size_t rounds, bool cut_short, int status)
{
    json_object_update_new(
        document, json_pack("{s:I, s:I, s:b, s:i, s:[], s:[], s:[], s:[], s:[]}", "elapsed_ms",
                            (json_int_t)elapsed_ms, "rounds", (json_int_t)rounds, "interrupted", cut_short,
                            "exit_status", status, "targets", "metrics", "resources", "ratios", "skipped"));
}

json_t *bench_document_unfinished(void)
{
    json_t *document = bench_document_begin();

    add_ending(document, 0, 0, true, EXIT_NOT_MEASURED);
    json_array_append_new(json_object_get(document, "targets"),
                          json_pack("{s:s, s:s, s:[], s:b, s:b, s:{}, s:s}", "name", "the target", "role",
                                    "target", "vs", "launched", false, "emulated", false, "versions",
                                    "problem", "the benchmark did not finish"));
    return document;
}

/* As result.json gives it, so that the gate can tell whether both are of one target. */
static json_t *identify(const struct target *target)
{
    json_t *identity = must(json_pack("{s:o}", "faults", texts(target->options.faults)));

    put_text(identity, "name", target->name);
    put_text(identity, "emulate", target->options.emulate);
    put_text(identity, "file_sha256", target->file_sha256);
    return identity;
}

static json_t *describe(const struct subject *subject)
{
    const struct target *target = subject->target;
    const struct sdk *sdk = target ? target->sdk : subject->baseline;
    json_t *entry = must(json_pack("{s:o, s:s, s:b, s:b}", "name", json_text(str_from(subject->name)), "role",
                                   subject->yardstick ? "vs" : "target", "launched", subject->launched,
                                   "emulated", target && target->emulated));

    put_text(entry, "dialect", target ? dialect_name(target->dialect) : NULL);
    put_text(entry, "image", target ? target->image : NULL);
    put_text(entry, "sdk", sdk ? sdk_name(sdk) : NULL);
    put_text(entry, "sdk_version", sdk ? sdk_version(sdk) : NULL);
    put_text(entry, "problem", subject->problem);
    if (target)
        json_object_set_new(entry, "identity", identify(target));
    json_object_update(entry, subject->about);
    return entry;
}

static json_t *entry_for(const struct subject *subject, const struct workload *workload)
{
    return must(json_pack("{s:o, s:s, s:s?}", "target", json_text(str_from(subject->name)), "name",
                          workload->name, "language", workload->language ? workload->language->name : NULL));
}

static bool is_timing(const struct workload *workload)
{
    return strcmp(workload->measure->unit, "ms") == 0;
}

static void add_series(json_t *document, const struct subject *subject, const struct workload *workload,
                       const struct series *series)
{
    const struct samples *samples = &series->samples;
    struct estimate median = stats_median(samples);
    json_t *entry = entry_for(subject, workload);

    put_text(entry, "title", workload->title);
    if (series->skipped && samples->count == 0 && (series->failures == 0 || !is_timing(workload))) {
        put_text(entry, "reason", series->skipped);
        json_array_append_new(json_object_get(document, "skipped"), entry);
        return;
    }
    json_t *values = json_array(), *rounds = json_array();
    for (size_t i = 0; i < samples->count; i++) {
        json_array_append_new(values, number(samples->items[i].value));
        json_array_append_new(rounds, json_integer((json_int_t)samples->items[i].round + 1));
    }
    json_object_set_new(entry, "gated", json_boolean(workload->gated));
    if (!is_timing(workload)) {
        json_object_update_new(entry,
                               json_pack("{s:s, s:o, s:o, s:o, s:o}", "unit", workload->measure->unit,
                                         "median", number(median.value), "max", number(stats_max(samples)),
                                         "samples", values, "rounds", rounds));
        json_array_append_new(json_object_get(document, "resources"), entry);
        return;
    }
    put_text(entry, "start", series->start);
    put_text(entry, "first_failure", series->first_failure);
    if (series->failures > 0)
        json_object_set_new(entry, "failed_rounds", json_integer((json_int_t)series->failed_rounds));
    if (*workload->clauses)
        json_object_set_new(entry, "clauses", texts(workload->clauses));
    if (series->output_bytes > 0)
        json_object_set_new(entry, "mb_per_s", number(series->output_bytes / median.value / 1e3));
    json_object_update_new(
        entry, json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "failures", (json_int_t)series->failures,
                         "median_ms", number(median.value), "low_ms", number(median.low), "high_ms",
                         number(median.high), "p95_ms", number(stats_p95(samples)), "max_ms",
                         number(stats_max(samples)), "samples_ms", values, "rounds", rounds));
    json_array_append_new(json_object_get(document, "metrics"), entry);
}

static void add_ratio(json_t *document, const struct bench *bench, size_t subject, size_t workload,
                      size_t vs_subject, size_t vs_workload)
{
    struct estimate ratio = stats_paired_ratio(&bench_series(bench, subject, workload)->samples,
                                               &bench_series(bench, vs_subject, vs_workload)->samples);

    if (isnan(ratio.value))
        return;
    json_t *entry = entry_for(&bench->subjects[subject], &bench->workloads.items[workload]);
    put_text(entry, "vs", bench->subjects[vs_subject].name);
    put_text(entry, "vs_name", bench->workloads.items[vs_workload].name);
    json_object_update_new(entry, json_pack("{s:o, s:o, s:o}", "ratio", number(ratio.value), "low",
                                            number(ratio.low), "high", number(ratio.high)));
    json_array_append_new(json_object_get(document, "ratios"), entry);
}

static bool is_yardstick_for(const struct subject *other, const struct subject *subject)
{
    return other->yardstick && !subject->yardstick &&
           (!other->follows_dialect || !subject->target ||
            other->target->dialect == subject->target->dialect);
}

static void add_ratios(json_t *document, const struct bench *bench, size_t subject, size_t index)
{
    const struct workload *workload = &bench->workloads.items[index];

    for (size_t i = 0; i < bench->subject_count; i++)
        if (is_yardstick_for(&bench->subjects[i], &bench->subjects[subject]))
            add_ratio(document, bench, subject, index, i, index);
    for (size_t i = 0; workload->relative_to && i < index; i++) {
        const struct workload *other = &bench->workloads.items[i];

        if (strcmp(other->name, workload->relative_to) == 0 &&
            (!other->language || other->language == workload->language))
            add_ratio(document, bench, subject, index, subject, i);
    }
}

/* A yardstick's wrong answers are reported, but are no fault of the target. */
static int exit_status(const struct bench *bench)
{
    int status = interrupted() ? EXIT_NOT_MEASURED : 0;

    for (size_t subject = 0; subject < bench->subject_count; subject++) {
        size_t samples = 0;

        for (size_t i = 0; i < bench->workloads.count; i++) {
            const struct series *series = bench_series(bench, subject, i);

            if (series->failures > 0 && is_timing(&bench->workloads.items[i]) &&
                !bench->subjects[subject].yardstick)
                return EXIT_NONCONFORMING;
            samples += series->samples.count;
        }
        if (samples == 0 || bench->subjects[subject].problem)
            status = EXIT_NOT_MEASURED;
    }
    return status;
}

int bench_document_finish(json_t *document, const struct bench *bench, uint64_t elapsed_ms)
{
    int status = exit_status(bench);

    add_ending(document, elapsed_ms, bench->rounds, interrupted(), status);
    json_object_set_new(json_object_get(document, "machine"), "contention",
                        number(stats_mean(&bench->contention)));
    json_object_set_new(document, "optional", texts(bench->workloads.optional));
    for (size_t subject = 0; subject < bench->subject_count; subject++) {
        json_t *entry = describe(&bench->subjects[subject]), *yardsticks = json_array();

        for (size_t i = 0; i < bench->subject_count; i++)
            if (is_yardstick_for(&bench->subjects[i], &bench->subjects[subject]))
                json_array_append_new(yardsticks, json_text(str_from(bench->subjects[i].name)));
        json_object_set_new(entry, "vs", yardsticks);
        json_array_append_new(json_object_get(document, "targets"), entry);
    }
    for (size_t i = 0; i < bench->workloads.count; i++)
        for (size_t subject = 0; subject < bench->subject_count; subject++) {
            add_series(document, &bench->subjects[subject], &bench->workloads.items[i],
                       bench_series(bench, subject, i));
            add_ratios(document, bench, subject, i);
        }
    return status;
}
