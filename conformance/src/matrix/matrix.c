#include "matrix/matrix.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/json.h"
#include "common/log.h"
#include "common/paths.h"
#include "matrix/table.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"
#include "target/target.h"

enum { MAX_FILE_BYTES = 64 << 20, MAX_FLAGS = 2 };

static const char usage[] =
    "usage: cellcheck matrix [--sdk NAME[@VERSION]]... [--agent NAME|TARGET]... [--out DIR]\n"
    "\n"
    "Tries the same calls through each SDK against each agent, and writes matrix.md, matrix.html and\n"
    "matrix.json to DIR (default: cellcheck-results). Without --sdk it takes several releases of each SDK.\n"
    "An agent is poly, base, 0.2, 0.1, e2b or cube (default: all), or else a URL or a target file.\n";

static const char *const default_sdks[] = {
    "rayito@0.3.0",      "rayito@0.4.0", "rayito@0.10.0", "rayito", "rayito-e2b@0.3.0", "rayito-e2b",
    "e2b-python@2.11.0", "e2b-python",   "e2b-js@2.3.3",  "e2b-js", "cubesandbox",
};

static const struct agent {
    const char *name, *title;
    const char *dialect; /* NULL for any */
    const char *flags[MAX_FLAGS];
} known_agents[] = {
    { "poly", "Today's agent, on the poly image", NULL, { "--image", "poly" } },
    { "base", "Today's agent, on the base image", NULL, { "--image", "base" } },
    { "0.2", "As Rayito's agent 0.2, on the poly image", "grpc", { "--emulate", "0.2" } },
    { "0.1", "As Rayito's agent 0.1", "grpc", { "--emulate", "0.1" } },
    { "e2b", "As E2B's server", "http", { "--emulate", "e2b" } },
    { "cube", "As CubeSandbox's server", "http", { "--emulate", "cube" } },
};

struct job {
    struct arena *arena;
    const char **sdks;
    struct agent *agents;
    size_t sdk_count, agent_count;
    const char *out;
    char *scratch; /* for the runs' results */
    json_t *matrix;
};

static struct agent find_agent(const char *name)
{
    for (size_t i = 0; i < COUNT(known_agents); i++)
        if (strcmp(name, known_agents[i].name) == 0)
            return known_agents[i];
    return (struct agent){ name, name, NULL, { name } };
}

/* Returns the exit status if there is nothing more to do, else -1. */
static int read_flags(struct job *job, int argc, char **argv)
{
    static const struct option flags[] = { { "sdk", required_argument, NULL, 's' },
                                           { "agent", required_argument, NULL, 'a' },
                                           { "out", required_argument, NULL, 'o' },
                                           { "help", no_argument, NULL, 'h' },
                                           { 0 } };
    int flag;

    optind = 0;
    while ((flag = getopt_long(argc, argv, "h", flags, NULL)) == 's' || flag == 'a' || flag == 'o') {
        if (flag == 's')
            PUSH(job->sdks, job->sdk_count) = optarg;
        else if (flag == 'a')
            PUSH(job->agents, job->agent_count) = find_agent(optarg);
        else
            job->out = optarg;
    }
    if (flag != -1 || optind < argc) {
        fputs(usage, flag == 'h' ? stdout : stderr);
        return flag == 'h' ? 0 : EXIT_USAGE;
    }
    if (job->sdk_count == 0)
        for (size_t i = 0; i < COUNT(default_sdks); i++)
            PUSH(job->sdks, job->sdk_count) = default_sdks[i];
    if (job->agent_count == 0)
        for (size_t i = 0; i < COUNT(known_agents); i++)
            PUSH(job->agents, job->agent_count) = known_agents[i];
    return -1;
}

/* `cellcheck run` in a child, so that the table shows just what a user's own run would. Returns its
 * result, or NULL if it gave none. */
static json_t *run(struct job *job, const char *spec, const struct agent *agent)
{
    char *program = arena_adopt(job->arena, path_program("cellcheck"));
    char *cases = arena_adopt(job->arena, path_data("conformance/matrix"));
    char *path = arena_printf(job->arena, "%s/result.json", job->scratch);
    const char *argv[] = { program,         "run",           "--sdk",    spec,    "--cases",
                           cases,           "--filter",      "matrix/*", "--out", job->scratch,
                           agent->flags[0], agent->flags[1], NULL };
    posix_spawn_file_actions_t files;
    pid_t pid;

    unlink(path);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(&pid, program, &files, NULL, (char **)argv, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    posix_spawn_file_actions_destroy(&files);
    return json_load_file(path, JSON_ALLOW_NUL, NULL);
}

/* The YAML document that holds the case. */
static json_t *case_source(struct job *job, const char *id)
{
    char *path = arena_adopt(job->arena, path_data("conformance/matrix/calls.yaml"));
    size_t len;
    char *text = file_read(path, MAX_FILE_BYTES, &len);
    char *start = text ? strstr(text, arena_printf(job->arena, "id: %s\n", id)) : NULL;
    char *end = start ? strstr(start, "---\n") : NULL;
    json_t *source = json_text(end ? (struct str){ start, end - start } : str_from(start));

    free(text);
    return source;
}

static json_t *read_cells(struct job *job, const json_t *result)
{
    json_t *cells = json_object(), *calls = json_object_get(job->matrix, "calls"), *entry;
    bool first = json_array_size(calls) == 0;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        const char *id = json_string_value(json_object_get(entry, "id"));

        json_object_set_new(cells, id, cell_from_case(entry));
        if (first)
            json_array_append_new(calls,
                                  json_pack("{ss sO so}", "id", id, "title", json_object_get(entry, "title"),
                                            "source", case_source(job, id)));
    }
    return cells;
}

/* Prints the row's tally, and returns whether all of it was measured. */
static bool report_row(const char *spec, const struct agent *agent, json_t *cells)
{
    size_t counts[STATE_NOT_MEASURED + 1] = { 0 };
    const char *id;
    json_t *cell;

    json_object_foreach(cells, id, cell)
        counts[cell_state(cell)]++;
    printf("%-20s %-5s", spec, agent->name);
    for (size_t state = 0; state < COUNT(counts); state++)
        if (counts[state] > 0)
            printf("  %zu %s", counts[state], state_names[state].words);
    puts(json_object_size(cells) > 0 ? "" : "  not measured");
    fflush(stdout);
    return json_object_size(cells) > 0 && counts[STATE_NOT_MEASURED] == 0;
}

/* Returns the exit status that this SDK's rows call for. */
static int measure_sdk(struct job *job, const char *spec)
{
    char *error = NULL;
    struct sdk *sdk = sdk_new(&(struct sdk_choice){ .spec = spec }, &error);
    int status = 0;

    if (!sdk) {
        log_line("%s", error);
        free(error);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < job->agent_count && !latch_is_set(interrupt_latch()); i++) {
        const struct agent *agent = &job->agents[i];

        if (agent->dialect && strcmp(agent->dialect, dialect_name(sdk_dialect(sdk))) != 0)
            continue;

        json_t *result = run(job, spec, agent), *cells = read_cells(job, result);
        json_t *rows = json_object_get(json_array_get(json_object_get(job->matrix, "agents"), i), "rows");

        if (!report_row(spec, agent, cells))
            status = EXIT_NOT_MEASURED;
        json_array_append_new(rows, json_pack("{ss% ss ss so}", "driver", spec, strcspn(spec, "@"), "sdk",
                                              sdk_name(sdk), "version", sdk_version(sdk), "cells", cells));
        json_decref(result);
    }
    sdk_free(sdk);
    return status;
}

static void table_json(struct evbuffer *out, const json_t *matrix)
{
    char *text = must(json_dumps(matrix, JSON_INDENT(1)));

    evbuffer_add_printf(out, "%s\n", text);
    free(text);
}

static bool write_pages(struct job *job)
{
    static const struct {
        const char *suffix;
        void (*write)(struct evbuffer *out, const json_t *matrix);
    } pages[] = { { "json", table_json }, { "md", table_markdown }, { "html", table_html } };
    json_t *agents = json_object_get(job->matrix, "agents");
    bool written = true;

    for (size_t i = json_array_size(agents); i-- > 0;)
        if (json_array_size(json_object_get(json_array_get(agents, i), "rows")) == 0)
            json_array_remove(agents, i);
    for (size_t i = 0; written && i < COUNT(pages); i++) {
        struct evbuffer *page = buffer_new();
        char *path = arena_printf(job->arena, "%s/matrix.%s", job->out, pages[i].suffix);

        pages[i].write(page, job->matrix);
        written = file_write(path, buffer_str(page), 0644);
        if (written)
            printf("Wrote %s\n", path);
        else
            log_line("cannot write %s: %s", path, strerror(errno));
        evbuffer_free(page);
    }
    return written;
}

static int measure(struct job *job)
{
    json_t *agents = json_array();
    int status = 0;

    job->scratch = arena_printf(job->arena, "%s/matrix-XXXXXX", job->out);
    job->matrix =
        json_pack("{si ss s[] so}", "format", 1, "tool", CELLCHECK_VERSION, "calls", "agents", agents);
    if (!folder_make(job->out, 0777) || !mkdtemp(job->scratch)) {
        log_line("cannot write to %s: %s", job->out, strerror(errno));
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < job->agent_count; i++)
        json_array_append_new(agents,
                              json_pack("{so so s[]}", "name", json_text(str_from(job->agents[i].name)),
                                        "title", json_text(str_from(job->agents[i].title)), "rows"));
    for (size_t i = 0; i < job->sdk_count && status != EXIT_USAGE && !latch_is_set(interrupt_latch()); i++) {
        int found = measure_sdk(job, job->sdks[i]);

        status = found ? found : status;
    }
    folder_remove(job->scratch);
    if (status == EXIT_USAGE || latch_is_set(interrupt_latch()))
        return status == EXIT_USAGE ? status : EXIT_NOT_MEASURED;
    if (!write_pages(job))
        return EXIT_USAGE;
    return json_array_size(agents) > 0 ? status : EXIT_NOT_MEASURED;
}

int matrix_main(int argc, char **argv)
{
    struct job job = { .arena = arena_new(), .out = "cellcheck-results" };
    int status = read_flags(&job, argc, argv);

    if (status < 0)
        status = measure(&job);
    json_decref(job.matrix);
    free(job.sdks);
    free(job.agents);
    arena_free(job.arena);
    return status;
}
