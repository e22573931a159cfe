#include "probe/probe.h"

#include <poll.h>
#include <string.h>

#include "common/json.h"

enum {
    HEALTH_MS = 20000,
    CONTEXT_MS = 90000,
    READY_TRIES = 120,
    READY_PAUSE_MS = 250,
    MAX_VERSION_BYTES = 64
};

static const char *const languages[] = { "python", "bash", "javascript", "typescript", "r", "java" };
_Static_assert(COUNT(languages) <= PROBE_MAX_LANGUAGES, "a probe has room for every language");

struct prober {
    struct probe *found;
    struct endpoint endpoint;
    struct transport *transport;
    struct latch *cancel;
    struct observation *last;
    bool refuses_typescript, refuses_empty_code;
};

/* The answer lasts until the next question. */
static const struct observation *ask(struct prober *prober, struct step step)
{
    /* Cancelling one of these would leave a context behind. */
    bool must_finish = step.op == OP_CREATE_CONTEXT || step.op == OP_REMOVE_CONTEXT;
    struct call call = {
        .deadline_ms = must_finish ? CONTEXT_MS : HEALTH_MS,
        .cancel = must_finish ? NULL : prober->cancel,
        .quiet = true,
    };

    observation_free(prober->last);
    prober->last = transport_call(prober->transport, &step, &call);
    return prober->last;
}

/* The caller frees the result. */
static char *printable(struct str text, size_t max)
{
    char *copy = str_dup((struct str){ text.ptr, text.len < max ? text.len : max });

    for (char *at = copy; *at; at++)
        *at = *at >= ' ' && *at <= '~' ? *at : '?';
    return copy;
}

static void give_up(struct prober *prober, const char *question)
{
    enum { MAX_MESSAGE_BYTES = 200 };
    const struct observation *seen = prober->last;
    char *message = printable(seen->message.ptr ? seen->message : STR(""), MAX_MESSAGE_BYTES);
    const char *advice = "";

    if (seen->outcome == OUTCOME_UNAUTHENTICATED)
        advice = "; give its token by --token-file or $CELLCHECK_TOKEN";
    else if (seen->outcome == OUTCOME_UNREACHABLE && strstr(message, "certificate"))
        advice = "; a private authority is trusted with --ca-file";
    free(prober->found->problem);
    prober->found->problem =
        xasprintf("%s: %s (%s)%s", question, outcome_name(seen->outcome), message, advice);
    free(message);
}

static bool try_scheme(struct prober *prober, const char *scheme, const char *rest)
{
    struct probe *found = prober->found;

    transport_close(prober->transport);
    free(found->url);
    prober->endpoint.url = found->url = xasprintf("%s://%s", scheme, rest);
    prober->transport = transport_open(&prober->endpoint);
    url_dialect(found->url, &found->dialect);
    return ask(prober, (struct step){ .op = OP_HEALTH })->outcome == OUTCOME_OK;
}

/* The other dialect is tried with the same security, never with less. */
static bool find_dialect(struct prober *prober, const char *url)
{
    static const char *const schemes[2][2] = { { "grpc", "http" }, { "grpcs", "https" } };
    const char *separator = strstr(url, "://"), *port = strrchr(url, ':');
    const char *rest = separator ? separator + strlen("://") : url;
    bool tls = separator ? separator > url && (separator[-1] | ' ') == 's' : !port || !strcmp(port, ":443");
    enum dialect first = DIALECT_GRPC;

    if (separator && !url_dialect(url, &first)) {
        prober->found->problem =
            xstrdup("the address is not grpc://, grpcs://, http:// or https:// and a host");
        return false;
    }
    if (try_scheme(prober, schemes[tls][first], rest))
        return true;
    give_up(prober, "the health call failed");

    bool was_refused = outcome_is_refusal(prober->last->outcome) &&
                       prober->last->outcome != OUTCOME_INVALID_ARGUMENT &&
                       prober->last->outcome != OUTCOME_NOT_FOUND;

    if (try_scheme(prober, schemes[tls][!first], rest)) {
        free(prober->found->problem);
        prober->found->problem = NULL;
        return true;
    }
    if (!was_refused && outcome_is_refusal(prober->last->outcome)) {
        give_up(prober, "the health call failed");
    } else {
        free(prober->found->url);
        prober->found->url = xasprintf("%s://%s", schemes[tls][first], rest);
        prober->found->dialect = first;
    }
    return false;
}

/* Begins with the answer to a health call at hand. */
static bool await_ready(struct prober *prober)
{
    struct str version = json_get_str(prober->last->reply, "agent_version");
    struct pollfd cancel = { .fd = latch_fd(prober->cancel), .events = POLLIN };

    if (version.len > 0)
        prober->found->agent_version = printable(version, MAX_VERSION_BYTES);
    for (int tries = 0; !json_is_true(json_object_get(prober->last->reply, "ready")); tries++) {
        if (prober->last->outcome != OUTCOME_OK) {
            give_up(prober, "the health call failed");
            return false;
        }
        if (tries == READY_TRIES) {
            prober->found->problem = xstrdup("the agent answers, but its kernel does not become ready");
            return false;
        }
        poll(&cancel, 1, READY_PAUSE_MS);
        ask(prober, (struct step){ .op = OP_HEALTH });
    }
    return true;
}

/* Whether a context that was asked for in `language` is really of it. */
static bool inspect_context(struct prober *prober, struct str context, const char *language)
{
    struct step step = { .op = OP_RUN, .context = context, .code = STR("") };

    if (strcmp(language, "python") == 0) {
        prober->refuses_empty_code = ask(prober, step)->outcome == OUTCOME_INVALID_ARGUMENT;
        return true;
    }
    step.code = STR("print(\"py\" \"thon\")"); /* a syntax error in each of the others */

    bool is_python = str_is(ask(prober, step)->out, "python\n");

    prober->found->language_ignored |= is_python;
    return !is_python;
}

static void try_language(struct prober *prober, const char *language)
{
    struct probe *found = prober->found;
    const struct observation *seen =
        ask(prober, (struct step){ .op = OP_CREATE_CONTEXT, .language = str_from(language) });
    enum outcome outcome = seen->outcome;
    /* E2B answers 500 for a kernel that it lacks. */
    bool absent = outcome == OUTCOME_UNIMPLEMENTED || outcome == OUTCOME_INVALID_ARGUMENT ||
                  (outcome == OUTCOME_INTERNAL && found->dialect == DIALECT_HTTP);

    if (strcmp(language, "typescript") == 0)
        prober->refuses_typescript = outcome == OUTCOME_INVALID_ARGUMENT;
    if (outcome == OUTCOME_OK) {
        char *id = str_dup(seen->id);

        absent = !inspect_context(prober, str_from(id), language);
        if (ask(prober, (struct step){ .op = OP_REMOVE_CONTEXT, .context = str_from(id) })->outcome !=
            OUTCOME_OK)
            give_up(prober, "a context could not be removed again");
        free(id);
    } else if (strcmp(language, "python") == 0 || (!absent && outcome != OUTCOME_UNAVAILABLE)) {
        give_up(prober, "a context could not be created");
        return;
    }
    /* A kernel that is there but fails to start is listed, so that its cases fail. */
    if (!absent)
        found->languages[found->language_count++] = language;
}

static void identify(struct prober *prober)
{
    struct probe *found = prober->found;
    /* If it is not refused, it reaches the default context, where white space does nothing. */
    struct step no_such_language = { .op = OP_RUN, .language = STR("cellcheck-probe"), .code = STR(" ") };
    struct step root = { .op = OP_RAW, .method = "GET", .path = "/" };
    struct step no_token = { .op = OP_LIST_CONTEXTS, .token = TOKEN_MISSING };

    found->language_ignored |= ask(prober, no_such_language)->outcome == OUTCOME_OK;
    found->has_commands =
        ask(prober, (struct step){ .op = OP_COMMAND, .code = STR("true") })->outcome == OUTCOME_OK;
    found->needs_token = outcome_is_refusal(ask(prober, no_token)->outcome);
    if (found->dialect == DIALECT_GRPC)
        found->generation = found->language_ignored      ? "rayito-0.1"
                            : prober->refuses_typescript ? "rayito-0.2"
                                                         : "rayito-0.3";
    else if (prober->refuses_empty_code && ask(prober, root)->outcome == OUTCOME_OK)
        found->generation = found->contract = "cube";
}

struct probe *probe_endpoint(const struct endpoint *endpoint, struct latch *cancel)
{
    struct probe *found = NEW(struct probe);
    struct prober prober = { .found = found, .endpoint = *endpoint, .cancel = cancel };
    bool ready = find_dialect(&prober, endpoint->url) && await_ready(&prober);

    found->generation = found->contract = found->dialect == DIALECT_GRPC ? "rayito-0.3" : "e2b";
    for (size_t i = 0; ready && i < COUNT(languages) && !found->problem && !latch_is_set(cancel); i++)
        try_language(&prober, languages[i]);
    if (!found->problem)
        identify(&prober);
    if (!found->problem && latch_is_set(cancel))
        found->problem = xstrdup("interrupted");
    if (!found->url)
        found->url = xstrdup(endpoint->url);
    observation_free(prober.last);
    transport_close(prober.transport);
    return found;
}

void probe_free(struct probe *probe)
{
    if (!probe)
        return;
    free(probe->url);
    free(probe->agent_version);
    free(probe->problem);
    free(probe);
}
