/* The first exchanges with a sandbox: its line, its hooks and its health. */
#include <string.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/json.h"
#include "match/show.h"
#include "target/interrupt.h"
#include "target/launch.h"

enum { RETRY_MS = 10, TOKEN_DIGITS = 64, KNOCK_MS = 15000 };

static const char *text_in(struct arena *arena, const json_t *line, const char *key, const char *fallback)
{
    const json_t *value = json_object_get(line, key);

    if (json_is_integer(value))
        return arena_printf(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return json_is_string(value) ? arena_dup(arena, json_str(value)) : fallback;
}

static const char *url_in(struct arena *arena, const json_t *line, const char *key, enum dialect dialect,
                          const char *fallback)
{
    const char *address = text_in(arena, line, key, fallback);

    return !address || strstr(address, "://")
               ? address
               : arena_printf(arena, "%s://%s", dialect_names[dialect], address);
}

static void add_headers(struct arena *arena, struct endpoint *endpoint, json_t *headers)
{
    struct pair *pairs =
        arena_alloc(arena, endpoint->header_count + json_object_size(headers) + 1, sizeof(*pairs));
    size_t count = 0;
    const char *name;
    json_t *value;

    for (size_t i = 0; i < endpoint->header_count; i++)
        pairs[count++] = endpoint->headers[i];
    json_object_foreach(headers, name, value)
        pairs[count++] = (struct pair){ str_from(arena_dup(arena, str_from(name))),
                                        str_from(arena_dup(arena, json_str(value))) };
    endpoint->headers = pairs;
    endpoint->header_count = count;
}

const char *sandbox_read_line(struct sandbox *sandbox)
{
    const struct target *target = sandbox->target;
    struct instance *instance = sandbox->instance;
    struct endpoint *endpoint = &sandbox->endpoint;
    struct arena *arena = instance->arena;
    json_t *line = json_parse(str_from(instance->line), NULL);
    const json_t *languages = json_object_get(line, "languages");
    const char *dialect = dialect_names[target->dialect], *image = text_in(arena, line, "image", NULL);
    enum dialect spoken;

    if (!line)
        return "the line that `create` printed is not JSON";
    endpoint->url = url_in(arena, line, dialect, target->dialect, NULL);
    endpoint->hooks_url = url_in(arena, line, "hooks", DIALECT_HTTP, endpoint->hooks_url);
    endpoint->commands_url = url_in(arena, line, "commands", DIALECT_HTTP, endpoint->commands_url);
    endpoint->token = text_in(arena, line, "token", endpoint->token);
    endpoint->sandbox_id = text_in(arena, line, "id", NULL);
    add_headers(arena, endpoint, json_object_get(line, "headers"));
    sandbox->emulated |= json_is_true(json_object_get(line, "emulated"));
    if (json_is_integer(json_object_get(line, "pid")))
        sandbox->pid = (pid_t)json_integer_value(json_object_get(line, "pid"));
    instance->languages = arena_alloc(arena, json_array_size(languages) + 1, sizeof(*instance->languages));
    for (size_t i = 0; i < json_array_size(languages); i++)
        instance->languages[i] = arena_dup(arena, json_str(json_array_get(languages, i)));
    json_decref(line);

    if (!endpoint->url || !url_dialect(endpoint->url, &spoken) || spoken != target->dialect)
        return arena_printf(arena, "the line that `create` printed has no \"%s\" address", dialect);
    if (image && target->image && !target->reference && strcmp(image, target->image) != 0)
        return arena_printf(arena, "the sandbox has the image %s, but the target file says %s",
                            show_text(arena, str_from(image), 0), target->image);
    return NULL;
}

static const char *describe(const struct sandbox *sandbox, const char *what, const struct observation *seen)
{
    struct arena *arena = sandbox->instance->arena;
    const struct endpoint *endpoint = &sandbox->endpoint;
    struct str detail =
        seen->message.ptr ? seen->message : str_from(show_value(arena, endpoint, seen->reply, 0));

    return arena_printf(arena, "%s: %s (%s)", what, outcome_name(seen->outcome), show_plain(arena, detail));
}

static bool is_answered(const struct observation *seen)
{
    return seen->outcome == OUTCOME_OK || outcome_is_refusal(seen->outcome);
}

static bool is_ok(const struct observation *seen)
{
    return seen->outcome == OUTCOME_OK;
}

/* Whatever `run` did, its status is 200. */
static bool is_installed(const struct observation *seen)
{
    struct str outcome = json_get_str(seen->reply, "outcome");

    return is_ok(seen) && (outcome.len == 0 || str_is(outcome, "installed"));
}

/* Whether health may be refused is for the cases to judge. */
static bool is_healthy(const struct observation *seen)
{
    return (is_ok(seen) && json_is_true(json_object_get(seen->reply, "ready"))) ||
           seen->outcome == OUTCOME_UNAUTHENTICATED;
}

/* Makes a step until its answer `will_do`; a `run` hook gets one try. */
static const char *insist(struct sandbox *sandbox, const struct step *step,
                          bool (*will_do)(const struct observation *seen), const char *what,
                          uint64_t deadline_ms)
{
    struct instance *instance = sandbox->instance;
    struct transport *transport = transport_open(&sandbox->endpoint);
    bool once = str_is(str_from(step->name), "run"), done = false;
    const char *error = NULL;

    while (!done && !error) {
        uint64_t now_ms = clock_monotonic_ms();
        struct call call = { .deadline_ms = deadline_ms > now_ms ? deadline_ms - now_ms : 1,
                             .cancel = interrupt_latch(),
                             .quiet = true };
        struct observation *seen = transport_call(transport, step, &call);

        done = will_do(seen);
        if (!done &&
            (once || child_status(instance->child) > 0 || clock_monotonic_ms() + RETRY_MS >= deadline_ms ||
             latch_wait(interrupt_latch(), NULL, RETRY_MS)))
            error = describe(sandbox, what, seen);
        observation_free(seen);
    }
    transport_close(transport);
    return error;
}

/* Waits for both ports, and leaves the phase as it is: no agent has a hook of this name. */
static const char *await_ports(struct sandbox *sandbox, uint64_t deadline_ms)
{
    const char *error = insist(sandbox, &(struct step){ .op = OP_HOOK, .name = "knock" }, is_answered,
                               "the hooks never answered", deadline_ms);

    return error ? error
                 : insist(sandbox, &(struct step){ .op = OP_HEALTH }, is_answered, "health never answered",
                          deadline_ms);
}

const char *sandbox_bring_up(struct sandbox *sandbox, const struct sandbox_spec *spec, uint64_t deadline_ms)
{
    struct endpoint *endpoint = &sandbox->endpoint;
    bool unstarted = endpoint->hooks_url && !endpoint->token;
    const char *error = NULL;

    if (spec->booting && !unstarted)
        return "this case sends the `run` hook itself, so `create` must print `hooks` and no `token`";
    if (unstarted) {
        char *token = arena_alloc(sandbox->instance->arena, TOKEN_DIGITS + 1, 1);
        struct step run = { .op = OP_HOOK, .name = "run", .envs = spec->envs, .env_count = spec->env_count };

        random_hex(token, TOKEN_DIGITS);
        endpoint->token = token;
        if (spec->booting)
            return await_ports(sandbox, deadline_ms);
        error = insist(sandbox, &(struct step){ .op = OP_HOOK, .name = "ready" }, is_ok, "the `ready` hook",
                       deadline_ms);
        error = error ? error : insist(sandbox, &run, is_installed, "the `run` hook", deadline_ms);
    }
    return error ? error
                 : insist(sandbox, &(struct step){ .op = OP_HEALTH }, is_healthy,
                          "the sandbox never became healthy", deadline_ms);
}

const char *sandbox_knock(struct sandbox *sandbox)
{
    struct transport *transport = transport_open(&sandbox->endpoint);
    struct call call = { .deadline_ms = (uint64_t)(KNOCK_MS * sandbox->target->time_scale),
                         .cancel = interrupt_latch(),
                         .quiet = true };
    struct observation *seen = transport_call(transport, &(struct step){ .op = OP_HEALTH }, &call);
    const char *error = is_answered(seen) ? NULL : describe(sandbox, "the target does not answer", seen);

    observation_free(seen);
    transport_close(transport);
    return error;
}
