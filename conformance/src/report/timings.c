#include "report/timings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/table.h"

struct style {
    void (*table)(struct evbuffer *out, struct table *table);
    void (*escape)(struct evbuffer *out, struct str text);
    const char *heading, *heading_end, *item;
};

struct sheet {
    struct evbuffer *out;
    const struct style *style;
    const json_t *bench, *target;
    const char *name;
};

struct figure figure_of(double value)
{
    struct figure figure = { "" };
    int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;

    if (value >= 1e7)
        snprintf(figure.text, sizeof(figure.text), "%.0e", value);
    else if (!isnan(value))
        snprintf(figure.text, sizeof(figure.text), "%.*f", decimals, value);
    return figure;
}

static void PRINTF(3, 4) add_line(const struct sheet *sheet, const char *start, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    buffer_add(sheet->out, str_from(start));
    sheet->style->escape(sheet->out, str_from(text));
    buffer_add(sheet->out, STR("\n"));
    free(text);
}

static void add_interval(struct table *table, double low, double high)
{
    table_add(table, "%s%s%s", figure_of(low).text, isnan(low) ? "" : " to ", figure_of(high).text);
}

static bool is_ours(const struct sheet *sheet, const json_t *entry)
{
    return strcmp(text_at(entry, "target"), sheet->name) == 0;
}

static void add_names(struct table *table, const json_t *entry)
{
    table_add(table, "%s", text_at(entry, "name"));
    table_add(table, "%s", text_at(entry, "language"));
}

static void add_metrics(const struct sheet *sheet)
{
    struct table table =
        table_with("llrrrrrrl", (const char *[]){ "metric", "language", "median", "95% interval", "p95",
                                                  "max", "n", "failed", "" });
    const json_t *entry;
    size_t i;

    json_array_foreach(json_object_get(sheet->bench, "metrics"), i, entry) {
        if (!is_ours(sheet, entry))
            continue;
        add_names(&table, entry);
        table_add(&table, "%s", figure_of(number_at(entry, "median_ms")).text);
        add_interval(&table, number_at(entry, "low_ms"), number_at(entry, "high_ms"));
        table_add(&table, "%s", figure_of(number_at(entry, "p95_ms")).text);
        table_add(&table, "%s", figure_of(number_at(entry, "max_ms")).text);
        table_add(&table, "%zu", json_array_size(json_object_get(entry, "samples_ms")));
        /* With a precision of 0, printf writes no digit for 0. */
        table_add(&table, "%.0d", (int)json_integer_value(json_object_get(entry, "failures")));
        if (isnan(number_at(entry, "mb_per_s")))
            table_add(&table, "%s", text_at(entry, "start"));
        else
            table_add(&table, "%s MB/s", figure_of(number_at(entry, "mb_per_s")).text);
    }
    json_array_foreach(json_object_get(sheet->bench, "resources"), i, entry) {
        if (!is_ours(sheet, entry))
            continue;
        add_names(&table, entry);
        table_add(&table, "%s", figure_of(number_at(entry, "median")).text);
        table_add(&table, "%s", "");
        table_add(&table, "%s", "");
        table_add(&table, "%s", figure_of(number_at(entry, "max")).text);
        table_add(&table, "%zu", json_array_size(json_object_get(entry, "samples")));
        table_add(&table, "%s", "");
        table_add(&table, "%s, idle", text_at(entry, "unit"));
    }
    sheet->style->table(sheet->out, &table);
}

/* Ratios below 1 are turned over, because "20x faster" reads better than 0.05. */
static void add_ratio(struct table *table, const json_t *entry)
{
    double ratio = number_at(entry, "ratio"), low = number_at(entry, "low"), high = number_at(entry, "high");

    table_add(table, "%sx %s", figure_of(ratio < 1 ? 1 / ratio : ratio).text,
              ratio < 1 ? "faster" : "slower");
    add_interval(table, ratio < 1 ? 1 / high : low, ratio < 1 ? 1 / low : high);
    table_add(table, "%s", low > 1 || high < 1 ? "" : isnan(low) ? "from one round" : "within the noise");
}

static void add_ratios(const struct sheet *sheet)
{
    struct table table = table_with(
        "lllrrl", (const char *[]){ "metric", "language", "against", "ratio", "95% interval", "" });
    const json_t *entry;
    size_t i;

    json_array_foreach(json_object_get(sheet->bench, "ratios"), i, entry) {
        if (!is_ours(sheet, entry) ||
            !bench_find(json_object_get(sheet->bench, "metrics"), sheet->name, entry))
            continue;
        add_names(&table, entry);
        table_add(&table, "%s",
                  text_at(entry, strcmp(text_at(entry, "vs"), sheet->name) == 0 ? "vs_name" : "vs"));
        add_ratio(&table, entry);
    }
    sheet->style->table(sheet->out, &table);
}

/* One line for each reason, naming the metrics that it kept from being measured. */
static void add_skipped(const struct sheet *sheet)
{
    json_t *reasons = json_object(), *names, *unused;
    const json_t *entry;
    const char *reason, *name;
    size_t i;

    json_array_foreach(json_object_get(sheet->bench, "skipped"), i, entry) {
        if (!is_ours(sheet, entry))
            continue;
        reason = text_at(entry, "reason");
        if (!json_object_get(reasons, reason))
            json_object_set_new(reasons, reason, json_object());
        json_object_set_new(json_object_get(reasons, reason), text_at(entry, "name"), json_true());
    }
    json_object_foreach(reasons, reason, names) {
        struct evbuffer *list = buffer_new();

        json_object_foreach(names, name, unused)
            evbuffer_add_printf(list, "%s%s", evbuffer_get_length(list) > 0 ? ", " : "", name);
        char *text = buffer_finish(list);
        add_line(sheet, sheet->style->item, "Not measured: %s (%s)", text, reason);
        free(text);
    }
    json_decref(reasons);
}

static void add_notes(const struct sheet *sheet)
{
    const char *item = sheet->style->item, *language;
    const json_t *entry;
    size_t i;

    if (*text_at(sheet->target, "problem"))
        add_line(sheet, item, "Not measured: %s", text_at(sheet->target, "problem"));
    json_array_foreach(json_object_get(sheet->bench, "metrics"), i, entry)
        if (is_ours(sheet, entry) && number_at(entry, "failures") > 0)
            add_line(sheet, item, "Failed: %s %s: %s", text_at(entry, "name"), text_at(entry, "language"),
                     text_at(entry, "first_failure"));
    add_skipped(sheet);
    json_object_foreach(json_object_get(sheet->target, "versions"), language, entry)
        add_line(sheet, item, "%s: %s", language, json_string_value(entry) ? json_string_value(entry) : "");
    if (*text_at(sheet->target, "machine"))
        add_line(sheet, item, "machine, as a cell sees it: %s", text_at(sheet->target, "machine"));
    if (true_at(sheet->target, "emulated"))
        add_line(sheet, item, "The processor is emulated, so these timings say nothing of real hardware.");
    buffer_add(sheet->out, STR("\n"));
}

static void write_timings(struct evbuffer *out, const json_t *bench, const struct style *style)
{
    const json_t *machine = json_object_get(bench, "machine");
    struct sheet sheet = { .out = out, .style = style, .bench = bench };
    size_t i;

    json_array_foreach(json_object_get(bench, "targets"), i, sheet.target) {
        sheet.name = text_at(sheet.target, "name");
        add_line(&sheet, style->heading, "%s, in ms", sheet.name);
        buffer_add(out, str_from(style->heading_end));
        add_metrics(&sheet);
        add_ratios(&sheet);
        add_notes(&sheet);
    }
    if (*text_at(bench, "partial"))
        add_line(&sheet, "", "Partial: narrowed by %s.", text_at(bench, "partial"));
    if (number_at(machine, "contention") >= NOTABLE_CONTENTION)
        add_line(&sheet, "", "The machine was busy: other work made a computation take %.1fx as long.",
                 number_at(machine, "contention"));
    add_line(&sheet, "", "%s%.0f rounds in %.0f s from %s %s, %.0f x %s, load %.1f at the start.",
             true_at(bench, "interrupted") ? "Interrupted before the end of " : "",
             number_at(bench, "rounds"), number_at(bench, "elapsed_ms") / 1000, text_at(machine, "os"),
             text_at(machine, "arch"), number_at(machine, "cpus"), text_at(machine, "processor"),
             number_at(machine, "load"));
}

void timings_for_terminal(struct evbuffer *out, const json_t *bench)
{
    write_timings(out, bench, &(struct style){ table_for_terminal, escape_line, "", "", "  " });
}

void timings_for_markdown(struct evbuffer *out, const json_t *bench)
{
    write_timings(out, bench, &(struct style){ table_for_markdown, escape_markdown, "### ", "\n", "- " });
}
