/* Ways to spoil a request, as an agent would that misread it. */
#include <string.h>

#include "mutate/edit.h"

static bool replace(const struct sending *sending, struct str *field, text_edit *edit)
{
    struct str before = *field;

    if (before.len == 0)
        return false;
    *field = edit(sending->arena, before);
    if (field->len == 0 && field != &sending->request->code)
        field->ptr = NULL;
    return !str_eq(before, *field);
}

static bool edit_code(const struct sending *sending, const struct edit *edit)
{
    return replace(sending, &sending->request->code, edit->text);
}

static struct str run_twice(struct arena *arena, struct str code)
{
    char *line = arena_dup(arena, code);

    line[code.len] = '\n';
    return text_repeat(arena, (struct str){ line, code.len + 1 });
}

static bool edit_cwd(const struct sending *sending, const struct edit *edit)
{
    return replace(sending, &sending->request->cwd, edit->text);
}

static bool edit_context(const struct sending *sending, const struct edit *edit)
{
    return replace(sending, &sending->request->context, edit->text);
}

static bool drop_language(const struct sending *sending, UNUSED const struct edit *edit)
{
    return replace(sending, &sending->request->language, text_drop);
}

static struct str other_language(UNUSED struct arena *arena, struct str language)
{
    return str_is(language, "python")       ? STR("bash")
           : str_is(language, "bash")       ? STR("javascript")
           : str_is(language, "javascript") ? STR("typescript")
                                            : STR("javascript");
}

static bool swap_language(const struct sending *sending, UNUSED const struct edit *edit)
{
    return replace(sending, &sending->request->language, other_language);
}

static bool use_language_default(const struct sending *sending, UNUSED const struct edit *edit)
{
    if (sending->request->language.len > 0 || !replace(sending, &sending->request->context, text_drop))
        return false;
    sending->request->language = str_from(sending->language);
    return true;
}

/* Rayito refuses per-call variables outside Python, whatever they are. */
static bool takes_envs(const struct sending *sending, size_t least)
{
    return sending->request->env_count >= least &&
           (sending->request->op != OP_RUN || sending->dialect == DIALECT_HTTP ||
            strcmp(sending->language, "python") == 0);
}

static struct pair *own_envs(const struct sending *sending)
{
    struct step *request = sending->request;
    struct pair *envs = arena_alloc(sending->arena, request->env_count, sizeof(*envs));

    memcpy(envs, request->envs, request->env_count * sizeof(*envs));
    request->envs = envs;
    return envs;
}

static bool has_envs(const struct sending *sending, UNUSED const struct edit *edit)
{
    return takes_envs(sending, 1);
}

static bool drop_envs(const struct sending *sending, UNUSED const struct edit *edit)
{
    if (!takes_envs(sending, 1))
        return false;
    sending->request->env_count = 0;
    return true;
}

static bool drop_last_env(const struct sending *sending, UNUSED const struct edit *edit)
{
    if (!takes_envs(sending, 2))
        return false;
    sending->request->env_count--;
    return true;
}

static bool swap_values(const struct sending *sending, UNUSED const struct edit *edit)
{
    if (!takes_envs(sending, 2))
        return false;
    struct pair *envs = own_envs(sending);
    struct str first = envs[0].value;

    envs[0].value = envs[1].value;
    envs[1].value = first;
    return !str_eq(envs[0].value, first);
}

static bool edit_values(const struct sending *sending, const struct edit *edit)
{
    bool changed = false;

    if (!takes_envs(sending, 1))
        return false;
    struct pair *envs = own_envs(sending);

    for (size_t i = 0; i < sending->request->env_count; i++) {
        struct str before = envs[i].value;

        envs[i].value = edit->text(sending->arena, before);
        changed |= !str_eq(before, envs[i].value);
    }
    return changed;
}

/* Over HTTP the client keeps a timeout itself, unless the step leaves that to the agent. */
static bool edit_timeout(const struct sending *sending, const struct edit *edit)
{
    enum { FACTOR = 100 };
    struct step *request = sending->request;
    uint64_t ms = request->timeout_ms;

    if (ms == 0 || ms > UINT32_MAX || (sending->dialect == DIALECT_HTTP && !request->send_timeout))
        return false;
    request->timeout_ms = strcmp(edit->verb, "drop") == 0  ? 0
                          : strcmp(edit->verb, "cut") == 0 ? 1 + ms / FACTOR
                                                           : ms * FACTOR;
    return true;
}

/* An agent that does not check a token acts as if it were the right one. */
static bool mend_token(const struct sending *sending, const struct edit *edit)
{
    if (sending->request->token != (strcmp(edit->verb, "drop") == 0 ? TOKEN_MISSING : TOKEN_WRONG))
        return false;
    sending->request->token = TOKEN_RIGHT;
    return true;
}

#define RUNS (ON_EACH_CELL | ON_EACH_COMMAND)
#define STARTS (ON_EACH_NEW | ON_EACH_COMMAND)
#define ALL (RUNS | ON_EACH_NEW)

const struct edit request_edits[] = {
    { "code", "drop", RUNS, .request = edit_code, .text = text_drop, .about = "STREAM-STDOUT" },
    { "code", "repeat", RUNS, .request = edit_code, .text = run_twice, .about = "STREAM-STDOUT" },
    { "code", "cut", RUNS, .request = edit_code, .text = text_cut, .about = "STREAM-STDOUT" },
    { "code", "swap", RUNS, .request = edit_code, .text = text_swap, .about = "output/every-ending*" },
    { "code", "alter", RUNS, .request = edit_code, .text = text_alter, .about = "STREAM-STDOUT" },
    { "language", "drop", ON_EACH_CELL | ON_EACH_NEW, .request = drop_language, .about = "LANG-*" },
    { "language", "swap", ON_EACH_CELL | ON_EACH_NEW, .request = swap_language, .about = "LANG-S*" },
    { "context", "drop", ON_EACH_CELL, .request = edit_context, .text = text_drop, .about = "CTX-ISOLATED",
      .strays = true },
    { "context", "swap", ON_EACH_CELL, .request = use_language_default, .about = "CTX-ISOLATED",
      .strays = true },
    { "context", "alter", ON_EACH_CELL | ON_EACH_CHANGE, .request = edit_context, .text = text_alter,
      .about = "CTX-RE*" },
    { "envs", "drop", ALL, .request = drop_envs, .about = "ENV-C*" },
    { "envs", "cut", ALL, .request = drop_last_env, .about = "ENV-C*" },
    { "envs", "swap", ALL, .request = swap_values, .about = "ENV-C*" },
    { "envs", "linger", ON_CELLS, .request = has_envs, .about = "ENV-SCOPE*", .lingers = true },
    { "envs.value", "cut", ALL, .request = edit_values, .text = text_cut, .about = "ENV-C*" },
    { "envs.value", "alter", ALL, .request = edit_values, .text = text_alter, .about = "ENV-C*" },
    { "envs.value", "repeat", ALL, .request = edit_values, .text = text_repeat, .about = "ENV-C*" },
    { "cwd", "drop", STARTS, .request = edit_cwd, .text = text_drop, .about = "*-CWD" },
    { "cwd", "cut", STARTS, .request = edit_cwd, .text = text_cut, .about = "*-CWD" },
    { "cwd", "alter", STARTS, .request = edit_cwd, .text = text_alter, .about = "*-CWD" },
    { "timeout", "drop", RUNS, .request = edit_timeout, .about = "TIMEOUT-ENFORCED" },
    { "timeout", "cut", RUNS, .request = edit_timeout, .about = "TIMEOUT-ENFORCED" },
    { "timeout", "alter", RUNS, .request = edit_timeout, .about = "TIMEOUT-ENFORCED" },
    { "token", "drop", ON_EACH_OPERATION, .request = mend_token, .about = "TOKEN-*" },
    { "token", "alter", ON_EACH_OPERATION, .request = mend_token, .about = "TOKEN-*" },
    { 0 },
};
