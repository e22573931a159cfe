#include "report/report.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/log.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/merge.h"
#include "report/summary.h"
#include "result/result.h"
#include "target/target.h"

static const char HELP[] =
    "Usage: cellcheck report DIR... --out DIR\n"
    "Joins the shards of a run, sets different targets side by side, and writes report.html, report.md,\n"
    "junit.xml and result.tap. For a single run it also writes the result.json and bench.json that\n"
    "`cellcheck gate` judges. A missing or repeated shard is an error.\n";

static bool write_formats(const char *dir, const struct report *report)
{
    static const struct {
        const char *file;
        void (*format)(struct evbuffer *out, const struct report *report);
        bool needs_result;
    } formats[] = {
        { "report.html", format_html, false },
        { "report.md", format_markdown, false },
        { "junit.xml", format_junit, true },
        { "result.tap", format_tap, true },
    };
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT(formats); i++) {
        if (formats[i].needs_result && json_array_size(report->results) == 0)
            continue;
        char *path = xasprintf("%s/%s", dir, formats[i].file);
        struct evbuffer *text = buffer_new();

        formats[i].format(text, report);
        ok = file_write(path, buffer_str(text), 0644);
        evbuffer_free(text);
        free(path);
    }
    return ok;
}

bool report_write_all(const char *dir, const json_t *result, const json_t *bench)
{
    struct documents beside = { 0 };

    if (!result)
        document_read_result(dir, &beside.result);
    if (!bench)
        document_read_bench(dir, &beside.bench);
    struct report report = {
        .results = must(json_pack("[O*]", result ? result : beside.result)),
        .benches = must(json_pack("[O*]", bench ? bench : beside.bench)),
    };
    bool ok = write_formats(dir, &report);

    json_decref(report.results);
    json_decref(report.benches);
    documents_free(&beside);
    return ok;
}

static bool gather(char **dirs, struct report *report)
{
    json_t *results = json_array();
    struct documents documents;

    report->benches = json_array();
    for (; *dirs && documents_read(*dirs, &documents); dirs++) {
        if (documents.result)
            json_array_append(results, documents.result);
        if (documents.bench)
            json_array_append(report->benches, documents.bench);
        documents_free(&documents);
    }
    report->results = *dirs ? NULL : merge_shards(results);
    json_decref(results);
    return report->results != NULL;
}

static bool write_folder(const char *dir, const struct report *report)
{
    bool ok = folder_make(dir, 0777) && write_formats(dir, report);

    if (ok && json_array_size(report->results) == 1)
        ok = result_write(dir, json_array_get(report->results, 0));
    if (ok && json_array_size(report->benches) == 1)
        ok = document_write(dir, BENCH_FILE, json_array_get(report->benches, 0));
    if (!ok)
        log_line("cannot write to %s: %s", dir, strerror(errno));
    return ok;
}

static void print_verdicts(const char *dir, const struct report *report)
{
    struct evbuffer *out = buffer_new();
    const json_t *result;
    size_t i;

    json_array_foreach(report->results, i, result) {
        char *label = summary_label(result), *counts = summary_counts(result),
             *headline = summary_headline(result);

        escape_line(out, str_from(label));
        buffer_add(out, STR(": "));
        escape_line(out, str_from(headline));
        evbuffer_add_printf(out, " (%s)\n", counts);
        free(headline);
        free(label);
        free(counts);
    }
    char *text = buffer_finish(out);
    printf("%sWrote %s/report.html\n", text, dir);
    free(text);
}

int report_main(int argc, char **argv)
{
    static const struct option flags[] = {
        { "out", required_argument, NULL, 'o' },
        { "help", no_argument, NULL, 'h' },
        { 0 },
    };
    const char *out = NULL;
    struct report report = { 0 };

    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'h')
            return fputs(HELP, stdout) < 0;
        if (flag != 'o')
            return EXIT_USAGE;
        out = optarg;
    }
    if (!out || optind == argc) {
        fputs(HELP, stderr);
        return EXIT_USAGE;
    }
    bool ok = gather(argv + optind, &report) && write_folder(out, &report);
    if (ok)
        print_verdicts(out, &report);
    json_decref(report.results);
    json_decref(report.benches);
    return ok ? 0 : EXIT_USAGE;
}
