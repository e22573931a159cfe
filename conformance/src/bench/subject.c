#include "bench/subject.h"

#include <string.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "sdk/sdk.h"
#include "target/interrupt.h"

static const char BASELINE[] = "jupyter-client";

static bool is_baseline(const struct target_options *options)
{
    return options->name && strcmp(options->name, BASELINE) == 0;
}

bool subject_has_both_dialects(const struct target_options *options)
{
    return !is_baseline(options) && target_has_both_dialects(options);
}

static char *name_of(const struct target *target)
{
    const struct target_options *options = &target->options;
    struct evbuffer *name = buffer_new();

    buffer_add(name, str_from(target->reference ? "reference" : target->name));
    if (options->image)
        evbuffer_add_printf(name, " %s", options->image);
    if (options->emulate)
        evbuffer_add_printf(name, " as %s", options->emulate);
    for (const char *const *fault = options->faults; *fault; fault++)
        evbuffer_add_printf(name, " %s", *fault);
    if (target->sdk)
        evbuffer_add_printf(name, " through %s", sdk_name(target->sdk));
    else if (target->reference)
        evbuffer_add_printf(name, " %s", dialect_name(target->dialect));
    return buffer_finish(name);
}

bool subject_open(struct subject *subject, const struct target_options *options, char **error)
{
    if (is_baseline(options)) {
        subject->baseline = sdk_new(&(struct sdk_choice){ .spec = BASELINE }, error);
        if (!subject->baseline)
            return false;
        subject->name = xstrdup(BASELINE);
        subject->launched = true;
    } else {
        subject->target = target_open(options, error);
        if (!subject->target)
            return false;
        subject->name = name_of(subject->target);
        subject->launched = subject->target->launched;
        subject->problem = subject->target->problem ? xstrdup(subject->target->problem) : NULL;
    }
    subject->about = must(json_pack("{s:{}}", "versions"));
    return true;
}

void subject_close(struct subject *subject)
{
    target_close(subject->target);
    sdk_free(subject->baseline);
    json_decref(subject->about);
    free(subject->problem);
    free(subject->name);
}

bool subject_has(const struct subject *subject, const char *language)
{
    return !subject->target || target_has(subject->target, language);
}

static void note_problem(struct subject *subject, char *why)
{
    if (subject->problem || interrupted())
        free(why);
    else
        subject->problem = why;
}

bool site_open(struct site *site, struct subject *subject, const struct pair *envs, size_t env_count)
{
    static const struct endpoint nowhere;
    uint64_t start_ns = clock_monotonic_ns();
    char *why = NULL;

    *site = (struct site){ .subject = subject };
    if (subject->baseline) {
        site->session = sdk_session_open(subject->baseline, &nowhere, envs, env_count);
        site->pid = sdk_session_connect(site->session, &why);
        site->launch_ms = (clock_monotonic_ns() - start_ns) / 1e6;
    } else {
        struct sandbox_spec spec = { .envs = envs, .env_count = env_count };

        site->sandbox = sandbox_create(subject->target, &spec, &why);
        site->pid = site->sandbox ? site->sandbox->pid : -1;
        site->launch_ms = site->sandbox ? site->sandbox->launch_ns / 1e6 : 0;
    }
    if (site->pid < 0) {
        note_problem(subject, why);
        site_close(site);
        return false;
    }
    if (site->sandbox && site->sandbox->emulated)
        json_object_set_new(subject->about, "emulated", json_true());
    site->transport = site_connect(site);
    return true;
}

struct transport *site_connect(struct site *site)
{
    return site->session ? sdk_session_transport(site->session) : sandbox_connect(site->sandbox);
}

void site_close(struct site *site)
{
    transport_close(site->transport);
    sdk_session_close(site->session);
    if (!sandbox_destroy(site->sandbox))
        note_problem(site->subject, xstrdup("a sandbox did not end cleanly"));
    *site = (struct site){ .subject = site->subject };
}
