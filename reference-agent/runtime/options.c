#include "runtime/options.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "common/mem.h"

enum { EXIT_USAGE = 2, DEFAULT_ENVD_TIMEOUT_MS = 2000, DEFAULT_MAX_SANDBOXES = 16 };

static const char usage[] =
    "Usage: cellcheck-agent [OPTION]... [-- COMMAND [ARGUMENT]...]\n"
    "Serves real Jupyter kernels through Rayito's gRPC and E2B's HTTP dialect. It runs whatever code it is\n"
    "sent and isolates nothing. When ready, it prints one JSON line with its addresses and token.\n"
    "With a COMMAND it runs that instead, with E2B's and CubeSandbox's SDKs pointed at the agent, and exits\n"
    "with its status.\n"
    "\n"
    "  --image NAME|FILE     poly (default), base, poly-cold, poly-prestart, poly-r, poly-stock, or a file\n"
    "  --emulate AGENT       behave as 0.1 or 0.2 (Rayito), e2b or cube\n"
    "  --grpc HOST:PORT      serve gRPC there; port 0 picks a free one\n"
    "  --http HOST:PORT      serve HTTP there\n"
    "                        (with neither: 127.0.0.1:8080 and 127.0.0.1:49999; free ports with a COMMAND)\n"
    "  --hooks HOST:PORT     serve Rayito's lifecycle hooks; `run` then brings the token\n"
    "  --env NAME=VALUE      a sandbox variable; may be repeated\n"
    "  --envd URL            read sandbox variables from envd's /envs\n"
    "  --envd-timeout SECS   how long to wait for envd (default $ENVD_TIMEOUT, else 2)\n"
    "  --workdir DIR         home and working directory (default: a temporary one)\n"
    "  --home DIR            the same for all sandboxes that the control API creates\n"
    "  --token-file FILE     use this token instead of a random one\n"
    "  --no-auth             ask for no token; on loopback only\n"
    "  --allow-host NAME     accept this Host name too; may be repeated\n"
    "  --allow-origin ORIGIN let web pages of this origin call the HTTP dialect; may be repeated\n"
    "  --max-sandboxes N     how many the control API may create at once (default 16)\n"
    "  --fault NAME          misbehave on purpose; may be repeated\n"
    "  --list-faults         list the faults, and exit\n"
    "  --journal FILE        record the shape of each request\n"
    "  --help, --version\n";

static const struct option flags[] = {
    { "allow-host", required_argument, NULL, 'a' },
    { "allow-origin", required_argument, NULL, 'o' },
    { "emulate", required_argument, NULL, 'E' },
    { "env", required_argument, NULL, 'e' },
    { "envd", required_argument, NULL, 'd' },
    { "envd-timeout", required_argument, NULL, 'D' },
    { "fault", required_argument, NULL, 'f' },
    { "grpc", required_argument, NULL, 'g' },
    { "help", no_argument, NULL, 'h' },
    { "home", required_argument, NULL, 'O' },
    { "hooks", required_argument, NULL, 'k' },
    { "http", required_argument, NULL, 'H' },
    { "image", required_argument, NULL, 'i' },
    { "journal", required_argument, NULL, 'j' },
    { "list-faults", no_argument, NULL, 'F' },
    { "max-sandboxes", required_argument, NULL, 'm' },
    { "no-auth", no_argument, NULL, 'n' },
    { "token-file", required_argument, NULL, 't' },
    { "version", no_argument, NULL, 'V' },
    { "workdir", required_argument, NULL, 'w' },
    { 0 },
};

static uint64_t parse_seconds(const char *text, const char *source)
{
    char *end;
    double seconds = strtod(text, &end);

    if (*end || !(seconds >= 0.001 && seconds <= 3600))
        errx(EXIT_USAGE, "%s takes seconds, from 0.001 to 3600", source);
    return (uint64_t)(seconds * 1000);
}

static void parse_var(struct options *options, const char *text)
{
    const char *equals = strchr(text, '=');

    if (!equals ||
        !vars_add(&options->vars, (struct str){ text, (size_t)(equals - text) }, str_from(equals + 1)))
        errx(EXIT_USAGE, "--env takes NAME=VALUE, of under 128 KiB");
}

static const char *parse_emulate(const char *name)
{
    static const char *const names[] = { "0.1", "0.2", "e2b", "cube" };

    for (size_t i = 0; i < COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return name;
    }
    errx(EXIT_USAGE, "--emulate takes 0.1, 0.2, e2b or cube");
}

/* A browser sends no path, so an origin with one would never match. */
static const char *parse_origin(const char *text)
{
    const char *host = strstr(text, "://");

    if (strcmp(text, "*") != 0 && (!host || host == text || !host[3] || strchr(host + 3, '/')))
        errx(EXIT_USAGE, "--allow-origin takes SCHEME://HOST[:PORT] with no path, or *");
    return text;
}

static void take(struct options *options, int flag)
{
    const char **const texts[] = {
        ['d'] = &options->envd,    ['g'] = &options->grpc,       ['H'] = &options->http,
        ['i'] = &options->image,   ['j'] = &options->journal,    ['k'] = &options->hooks,
        ['w'] = &options->workdir, ['t'] = &options->token_file, ['O'] = &options->home,
    };

    switch (flag) {
    case 'a':
        PUSH(options->allowed_hosts, options->allowed_host_count) = optarg;
        break;
    case 'D':
        options->envd_timeout_ms = parse_seconds(optarg, "--envd-timeout");
        break;
    case 'E':
        options->emulate = parse_emulate(optarg);
        break;
    case 'e':
        parse_var(options, optarg);
        break;
    case 'F':
        options->list_faults = true;
        break;
    case 'f':
        PUSH(options->faults, options->fault_count) = optarg;
        break;
    case 'm':
        if (!str_to_u64(str_from(optarg), 1024, &options->max_sandboxes))
            errx(EXIT_USAGE, "--max-sandboxes takes a number up to 1024");
        break;
    case 'n':
        options->no_auth = true;
        break;
    case 'o':
        PUSH(options->allowed_origins, options->allowed_origin_count) = parse_origin(optarg);
        break;
    case 'h':
    case 'V':
        fputs(flag == 'h' ? usage : "cellcheck-agent " CELLCHECK_VERSION "\n", stdout);
        exit(0);
    case '?':
        errx(EXIT_USAGE, "see cellcheck-agent --help");
    default:
        *texts[flag] = optarg;
    }
}

static void take_command(struct options *options, char *const *command)
{
    if (!command[0])
        errx(EXIT_USAGE, "a command must follow --");
    if (options->hooks)
        errx(EXIT_USAGE, "with --hooks there is no token to give a command");
    options->command = command;
    if (!options->grpc && !options->http)
        options->grpc = "127.0.0.1:0";
    if (!options->http)
        options->http = "127.0.0.1:0";
    PUSH(options->allowed_hosts, options->allowed_host_count) = "*." GUEST_SANDBOX_DOMAIN;
}

void options_parse(struct options *options, int argc, char **argv)
{
    const char *envd_timeout = getenv("ENVD_TIMEOUT");

    *options = (struct options){ .image = "poly", .max_sandboxes = DEFAULT_MAX_SANDBOXES };
    for (int flag; (flag = getopt_long(argc, argv, "+h", flags, NULL)) != -1;)
        take(options, flag);
    if (strcmp(argv[optind - 1], "--") == 0)
        take_command(options, argv + optind);
    else if (optind < argc)
        errx(EXIT_USAGE, "unexpected argument '%s'; see cellcheck-agent --help", argv[optind]);
    if (options->no_auth && options->token_file)
        errx(EXIT_USAGE, "give --token-file or --no-auth, not both");
    if (options->no_auth && options->allowed_origin_count > 0)
        errx(EXIT_USAGE, "--allow-origin cannot be used with --no-auth: a web page could run code as you");
    if (options->hooks && options->token_file)
        errx(EXIT_USAGE, "with --hooks the token comes from the run hook, so --token-file cannot be used");
    if (!options->grpc && !options->http && !options->hooks) {
        options->grpc = "127.0.0.1:8080";
        options->http = "127.0.0.1:49999";
    }
    if (!options->grpc && !options->http)
        errx(EXIT_USAGE, "--hooks needs --grpc or --http as well");
    if (options->envd_timeout_ms == 0 && options->envd && envd_timeout && *envd_timeout)
        options->envd_timeout_ms = parse_seconds(envd_timeout, "ENVD_TIMEOUT");
    if (options->envd_timeout_ms == 0)
        options->envd_timeout_ms = DEFAULT_ENVD_TIMEOUT_MS;
}

void options_clear(struct options *options)
{
    vars_clear(&options->vars);
    free(options->allowed_hosts);
    free(options->allowed_origins);
    free(options->faults);
}
