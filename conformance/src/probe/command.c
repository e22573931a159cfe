/* cellcheck probe */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/json.h"
#include "common/log.h"
#include "probe/probe.h"
#include "target/interrupt.h"
#include "target/target.h"

static const char usage[] =
    "Usage: cellcheck probe TARGET [--out FILE]\n"
    "\n"
    "Finds a target's dialect, agent generation and languages. For an address, it prints them as the\n"
    "head of a starter target file.\n"
    "\n"
    "  --out FILE            also write that to FILE, which must not exist\n";

static void print_languages(FILE *out, const struct probe *probe)
{
    for (size_t i = 0; i < probe->language_count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", probe->languages[i]);
}

static void print_findings(FILE *out, const struct probe *probe)
{
    fprintf(out, "# dialect:    %s\n# generation: %s\n", dialect_name(probe->dialect), probe->generation);
    if (probe->agent_version)
        fprintf(out, "# version:    %s\n", probe->agent_version);
    fputs("# languages:  ", out);
    print_languages(out, probe);
    fprintf(out, "\n# commands:   %s\n", probe->has_commands ? "yes" : "no");
}

/* A JSON string is also a YAML one. */
static void print_setting(FILE *out, const char *before, const char *value, const char *after)
{
    json_t *text = json_text(str_from(value));

    fputs(before, out);
    json_dumpf(text, out, JSON_ENCODE_ANY);
    fputs(after, out);
    json_decref(text);
}

/* A target file's paths are relative to the file, wherever that ends up. */
static void print_path(FILE *out, const char *before, const char *path, const char *after)
{
    char *absolute = realpath(path, NULL);

    print_setting(out, before, absolute ? absolute : path, after);
    free(absolute);
}

static void print_starter(FILE *out, const struct probe *probe, const struct target_options *options)
{
    fprintf(out, "contract: %s\n", probe->contract);
    if (strcmp(probe->contract, probe->generation) != 0)
        fprintf(out, "# The agent behaves like %s. Judge it by that only if it is meant to be that old.\n",
                probe->generation);
    fputs("features: [", out);
    print_languages(out, probe);
    fprintf(out, "%s%s]\n", probe->has_commands ? ", commands" : "", probe->needs_token ? ", token" : "");
    print_setting(out, "url: ", probe->url, "\n");
    if (options->token_file)
        print_path(out, "token: {file: ", options->token_file, "}\n");
    else if (probe->needs_token)
        fputs("token: {env: CELLCHECK_TOKEN}\n", out);
    if (options->ca_file)
        print_path(out, "ca_file: ", options->ca_file, "\n");
    fputs("# If nobody else uses this sandbox, more cases can run:\n# disposable: true\n", out);
}

static void print_all(FILE *out, const struct probe *probe, const struct target *target)
{
    print_findings(out, probe);
    if (target->probe)
        print_starter(out, probe, &target->options);
}

static int report(const struct probe *probe, const struct target *target, const char *path)
{
    if (probe->problem) {
        log_line("%s: %s", target->name, probe->problem);
        return EXIT_NOT_MEASURED;
    }
    if (probe->language_ignored)
        log_line("warning: this agent ignores `language`, so a cell in another language runs as Python");
    print_all(stdout, probe, target);
    if (!path)
        return 0;

    FILE *file = fopen(path, "wxe");

    if (file)
        print_all(file, probe, target);
    if (!file || fclose(file) != 0) {
        log_line("cannot write %s: %s", path, strerror(errno));
        return EXIT_USAGE;
    }
    return 0;
}

static int probe_sandbox(struct target *target)
{
    char *error = NULL;
    struct sandbox *sandbox = target->problem ? NULL : sandbox_create(target, NULL, &error);

    if (!sandbox) {
        log_line("%s: %s", target->name, error ? error : target->problem);
        free(error);
        return EXIT_NOT_MEASURED;
    }

    struct probe *probe = probe_endpoint(&sandbox->endpoint, interrupt_latch());
    int status = report(probe, target, NULL);

    probe_free(probe);
    return sandbox_destroy(sandbox) ? status : EXIT_NOT_MEASURED;
}

static int probe_target(const struct target_options *options, const char *path)
{
    char *error = NULL;
    struct target *target = target_open(options, &error);
    int status = EXIT_USAGE;

    if (!target)
        log_line("%s", error);
    else if (target->probe)
        status = report(target->probe, target, path);
    else if (path)
        log_line("--out is for an address; %s needs no starter file", target->name);
    else
        status = probe_sandbox(target);
    target_close(target);
    free(error);
    return status;
}

int probe_main(int argc, char **argv)
{
    static const struct option flags[] = {
        TARGET_FLAGS, { "out", required_argument, NULL, 'o' }, { "help", no_argument, NULL, 'h' }, { 0 }
    };
    struct target_options options = { 0 };
    const char *path = NULL;

    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'h') {
            printf("%s%s", usage, target_flags_help);
            return 0;
        }
        if (flag == 'o')
            path = optarg;
        else if (!target_flag(&options, flag, optarg))
            return EXIT_USAGE;
    }
    if (optind != argc - 1) {
        log_line("probe takes one TARGET; see `cellcheck probe --help`");
        return EXIT_USAGE;
    }
    options.name = argv[optind];
    return probe_target(&options, path);
}
