/* cellcheck-agent: puts the dialects, the faults and the sandboxes together. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "common/json.h"
#include "common/log.h"
#include "e2b/e2b.h"
#include "faults/faults.h"
#include "rayito/rayito.h"
#include "runtime/guest.h"

enum { EXIT_USAGE = 2, WANTED_DESCRIPTORS = 16384 };

struct program {
    struct options options;
    struct token token;
    struct listener grpc, http, hooks;
    struct agent *agent;
    struct e2b *e2b;
};

static bool choose_token(struct token *token, const struct options *options)
{
    const char *problem = options->token_file ? token_read(token, options->token_file) : NULL;

    if (problem)
        log_line("--token-file %s: %s", options->token_file, problem);
    else if (options->no_auth)
        token->state = TOKEN_DISABLED;
    else if (!options->token_file && !options->hooks)
        token_generate(token);
    return !problem;
}

static bool listen_on(struct listener *listener, const char *flag, const char *address, bool no_auth)
{
    const char *problem = address ? listener_open(listener, address, no_auth) : NULL;

    if (!address)
        listener->fd = -1;
    if (problem)
        log_line("%s %s: %s", flag, address, problem);
    return !problem;
}

/* The ready line, for the caller to free. */
static char *describe(const struct program *program)
{
    const struct {
        const char *key;
        const struct listener *listener;
    } served[] = { { "grpc", &program->grpc }, { "http", &program->http }, { "hooks", &program->hooks } };
    json_t *line = json_object(), *names = json_array();
    size_t count;
    const struct language *languages = sandbox_languages(program->agent->tenant->sandbox, &count);

    for (size_t i = 0; i < COUNT(served); i++) {
        if (served[i].listener->fd >= 0)
            json_object_set_new(line, served[i].key, json_string(served[i].listener->address));
    }
    json_object_set_new(line, "token",
                        program->token.text[0] ? json_string(program->token.text) : json_null());
    for (size_t i = 0; i < count; i++) {
        if (languages[i].installed)
            json_array_append_new(names, json_string(languages[i].name));
    }
    json_object_set_new(line, "languages", names);
    if (program->e2b)
        json_object_set_new(line, "e2b_env", e2b_sdk_variables(program->e2b));

    char *text = must(json_dumps(line, JSON_COMPACT));
    json_decref(line);
    return text;
}

static void announce(const struct program *program)
{
    char *line = describe(program);

    puts(line);
    fflush(stdout);
    free(line);
}

/* A proxy that the user's environment names could not reach the agent, and would be shown its token. */
static json_t *proxy_exceptions(const json_t *variables)
{
    const char *others = getenv("no_proxy") ? getenv("no_proxy") : getenv("NO_PROXY");

    if (others && strcmp(others, "*") == 0)
        return json_string(others);
    return json_sprintf("%s,." GUEST_SANDBOX_DOMAIN "%s%s", json_get_str(variables, "CUBE_PROXY_NODE_IP").ptr,
                        others ? "," : "", others ? others : "");
}

static void start_command(const struct program *program)
{
    json_t *variables = e2b_sdk_variables(program->e2b);
    char *line = describe(program);

    json_object_update_new(variables, e2b_cube_variables(program->e2b));
    json_object_set_new(variables, "no_proxy", proxy_exceptions(variables));
    json_object_set_new(variables, "NO_PROXY", proxy_exceptions(variables));
    json_object_set_new(variables, "E2B_DEBUG", json_null());
    json_object_set_new(variables, "CELLCHECK_AGENT", json_string(line));
    guest_start(program->agent, variables);
    json_decref(variables);
    free(line);
}

static void on_ready(void *arg)
{
    const struct program *program = arg;

    if (program->options.command)
        start_command(program);
    else if (!program->options.hooks)
        announce(program);
}

static void on_closing(void *arg)
{
    const struct program *program = arg;

    e2b_close(program->e2b);
}

/* Each kernel takes a dozen descriptors, and the usual soft limit is 1024. */
static void allow_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= WANTED_DESCRIPTORS)
        return;
    limit.rlim_cur = limit.rlim_max < WANTED_DESCRIPTORS ? limit.rlim_max : WANTED_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int serve(struct program *program, struct faults *faults)
{
    struct agent *agent = program->agent;
    struct service *service = faults_service(faults);
    struct wire *wire = faults_wire(faults);

    agent_start(agent, (struct agent_callbacks){ on_ready, on_closing, program });

    struct rayito *rayito =
        rayito_new(agent, service, wire, &program->token, program->grpc.fd, program->hooks.fd);

    if (program->options.http)
        program->e2b = e2b_new(agent, service, wire, &program->token, &program->http);
    /* With hooks, whoever launched the agent asks the `ready` hook. */
    if (program->options.hooks)
        announce(program);

    int status = agent_run(agent);

    if (program->options.command && !guest_finish())
        status = EXIT_FAILURE;
    rayito_free(rayito);
    e2b_free(program->e2b);
    return status;
}

static int run(struct program *program)
{
    const struct options *options = &program->options;

    if (options->list_faults) {
        faults_list(stdout);
        return 0;
    }
    if (!choose_token(&program->token, options) ||
        !listen_on(&program->grpc, "--grpc", options->grpc, options->no_auth) ||
        !listen_on(&program->http, "--http", options->http, options->no_auth) ||
        !listen_on(&program->hooks, "--hooks", options->hooks, options->no_auth) ||
        !(program->agent = agent_new(options)))
        return EXIT_USAGE;

    struct faults *faults = faults_new(program->agent, &program->token);
    int status = faults ? serve(program, faults) : EXIT_USAGE;

    if (faults)
        faults_free(faults);
    agent_free(program->agent);
    return status;
}

int main(int argc, char **argv)
{
    struct program program = { 0 };

    options_parse(&program.options, argc, argv);
    signal(SIGPIPE, SIG_IGN);
    allow_descriptors();

    int status = run(&program);

    options_clear(&program.options);
    return status;
}
