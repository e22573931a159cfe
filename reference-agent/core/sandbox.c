#include <stdio.h>

#include "common/mem.h"
#include "core/state.h"

uint64_t sandbox_now_ms(const struct sandbox *sandbox)
{
    uint64_t now_ms = sandbox->suspended ? sandbox->suspended_at_ms : sandbox->host->now_ms(sandbox->host);

    return now_ms - sandbox->suspended_total_ms;
}

void sandbox_wake_by(struct sandbox *sandbox, uint64_t ms)
{
    if (ms >= sandbox->wake_ms || sandbox->suspended)
        return;
    sandbox->wake_ms = ms;
    sandbox->host->wake_at(sandbox->host, ms + sandbox->suspended_total_ms);
}

void sandbox_tick(struct sandbox *sandbox)
{
    struct context *context;
    struct cell *cell, *next;

    sandbox->wake_ms = NEVER;
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (context->running)
            cell_tick(context->running);
        for (cell = TAILQ_FIRST(&context->queue); cell; cell = next) {
            next = TAILQ_NEXT(cell, link);
            cell_tick(cell);
        }
    }
    for (cell = TAILQ_FIRST(&sandbox->ended); cell; cell = next) {
        next = TAILQ_NEXT(cell, link);
        cell_tick(cell);
    }
}

const struct language *sandbox_languages(const struct sandbox *sandbox, size_t *count)
{
    *count = sandbox->language_count;
    return sandbox->languages;
}

const struct language *sandbox_language(const struct sandbox *sandbox, struct str name)
{
    for (size_t i = 0; i < sandbox->language_count; i++) {
        if (name.len == 0 || str_is(name, sandbox->languages[i].name))
            return &sandbox->languages[i];
    }
    return NULL;
}

void sandbox_default_id(const struct sandbox *sandbox, const struct language *language,
                        char id[CONTEXT_ID_MAX + 1])
{
    snprintf(id, CONTEXT_ID_MAX + 1, language == sandbox->languages ? "default" : "default-%s",
             language->name);
}

struct context *sandbox_context(const struct sandbox *sandbox, struct str id, struct str language,
                                bool doomed_too)
{
    char default_id[CONTEXT_ID_MAX + 1];
    struct context *context, *found = NULL;

    if (id.len == 0) {
        const struct language *named = sandbox_language(sandbox, language);

        if (!named)
            return NULL;
        sandbox_default_id(sandbox, named, default_id);
        id = str_from(default_id);
    }
    /* A language's default can be back before its doomed namesake has gone, so take the last. */
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (str_is(id, context->id) && (doomed_too || !context->doomed))
            found = context;
    }
    return found;
}

bool sandbox_find_context(const struct sandbox *sandbox, struct str id, struct str language,
                          struct context_info *info)
{
    const struct context *context = sandbox_context(sandbox, id, language, false);

    if (context)
        *info = context_describe(context);
    return context;
}

bool sandbox_ready(const struct sandbox *sandbox)
{
    const struct context *context;

    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (context->needed && !context->doomed)
            return false;
    }
    return !sandbox->closing;
}

const char *sandbox_workdir(const struct sandbox *sandbox)
{
    return sandbox->workdir;
}

struct vars sandbox_environment(const struct sandbox *sandbox)
{
    struct vars vars = { 0 };

    vars_merge(&vars, &sandbox->base);
    vars_merge(&vars, &sandbox->vars);
    return vars;
}

static void replace_vars(struct sandbox *sandbox, const struct vars *vars)
{
    vars_clear(&sandbox->vars);
    vars_merge(&sandbox->vars, vars);
}

void sandbox_set_vars(struct sandbox *sandbox, const struct vars *vars)
{
    struct context *context;

    if (vars_equal(&sandbox->vars, vars))
        return;
    replace_vars(sandbox, vars);
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (!context->used && context->kernel)
            context_replace_kernel(context, CAUSE_KERNEL_RESTARTED);
    }
}

void sandbox_rotate(struct sandbox *sandbox, const struct vars *vars, const char *workdir)
{
    struct context *context;

    replace_vars(sandbox, vars);
    if (workdir) {
        char *copy = xstrdup(workdir);

        free(sandbox->workdir);
        sandbox->workdir = copy;
    }
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        context->needed = context->language->prestart;
        context_replace_kernel(context, CAUSE_KERNEL_RESTARTED);
    }
}

size_t sandbox_dismiss_readers(struct sandbox *sandbox, enum refusal refusal)
{
    struct context *context;
    struct cell *cell;
    size_t count = 0;

    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (context->running)
            count += replay_dismiss(context->running->replay, refusal);
        TAILQ_FOREACH(cell, &context->queue, link)
            count += replay_dismiss(cell->replay, refusal);
    }
    return count;
}

size_t sandbox_suspend(struct sandbox *sandbox)
{
    if (!sandbox->suspended)
        sandbox->suspended_at_ms = sandbox->host->now_ms(sandbox->host);
    sandbox->suspended = true;
    sandbox->lost_state = false;
    return sandbox_dismiss_readers(sandbox, REFUSED_SUSPENDING);
}

void sandbox_resume(struct sandbox *sandbox, bool reseed)
{
    struct context *context;

    if (sandbox->suspended)
        sandbox->suspended_total_ms += sandbox->host->now_ms(sandbox->host) - sandbox->suspended_at_ms;
    sandbox->suspended = false;
    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (reseed && context->kernel && context->state != KERNEL_STOPPING)
            sandbox->host->reseed(context->kernel);
    }
    sandbox_tick(sandbox);
}

bool sandbox_check_kernels(struct sandbox *sandbox)
{
    struct context *context;

    TAILQ_FOREACH(context, &sandbox->contexts, link) {
        if (context->state == KERNEL_READY && sandbox->host->is_frozen(context->kernel)) {
            sandbox->lost_state = true;
            context_restart(context);
        }
    }
    return sandbox->lost_state;
}

struct sandbox *sandbox_open(struct host *host, const struct sandbox_config *config)
{
    struct sandbox *sandbox = NEW(struct sandbox);

    sandbox->host = host;
    sandbox->languages = config->languages;
    sandbox->language_count = config->language_count;
    sandbox->workdir = xstrdup(config->workdir);
    vars_merge(&sandbox->base, config->base);
    vars_merge(&sandbox->vars, config->vars);
    sandbox->wake_ms = NEVER;
    TAILQ_INIT(&sandbox->contexts);
    TAILQ_INIT(&sandbox->ended);
    for (size_t i = 0; i < config->language_count; i++) {
        const struct language *language = &config->languages[i];
        char id[CONTEXT_ID_MAX + 1];

        sandbox_default_id(sandbox, language, id);
        if (language->prestart && language->installed)
            context_new(sandbox, id, language, STR(""), NULL)->needed = true;
    }
    return sandbox;
}

void sandbox_close(struct sandbox *sandbox)
{
    sandbox->closing = true;
    sandbox_dismiss_readers(sandbox, REFUSED_TERMINATING);
    for (struct context *context = TAILQ_FIRST(&sandbox->contexts), *next; context; context = next) {
        next = TAILQ_NEXT(context, link);
        context_destroy(context);
    }
}

void sandbox_free(struct sandbox *sandbox)
{
    for (struct cell *cell; (cell = TAILQ_FIRST(&sandbox->ended)); cell_free(cell))
        replay_dismiss(cell->replay, REFUSED_TERMINATING);
    vars_clear(&sandbox->base);
    vars_clear(&sandbox->vars);
    free(sandbox->workdir);
    free(sandbox);
}
