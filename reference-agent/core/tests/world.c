#include "core/tests/world.h"

#include <stdio.h>

#include "common/tests/check.h"

static struct world *world_of(struct host *host)
{
    return CONTAINER_OF(host, struct world, host);
}

static uint64_t now_ms(struct host *host)
{
    return world_of(host)->now_ms;
}

static void wake_at(struct host *host, uint64_t ms)
{
    world_of(host)->wake_ms = ms;
}

static void settled(UNUSED struct host *host, UNUSED bool ready)
{
}

static void closed(struct host *host)
{
    assert_false(world_of(host)->closed);
    world_of(host)->closed = true;
}

static bool can_enter(UNUSED struct host *host, const char *folder)
{
    return !str_is(STR("/missing"), folder);
}

static struct kernel *start(struct host *host, struct context *context,
                            UNUSED const struct language *language, UNUSED const char *cwd,
                            const struct vars *vars)
{
    struct kernel *kernel = NEW(struct kernel);

    kernel->context = context;
    vars_merge(&kernel->vars, vars);
    PUSH(world_of(host)->kernels, world_of(host)->kernel_count) = kernel;
    return kernel;
}

static void execute(struct kernel *kernel, struct str code, UNUSED const struct vars *vars)
{
    assert_true(kernel->context && kernel->ready && !kernel->stopping && !kernel->held);
    assert_null(kernel->code);
    kernel->code = str_dup(code);
}

static bool interrupt(struct kernel *kernel)
{
    assert_true(kernel->context && kernel->code);
    kernel->interrupts += !kernel->answered;
    return !kernel->answered;
}

static void reseed(struct kernel *kernel)
{
    kernel->reseeds++;
}

static void hold_output(struct kernel *kernel, bool hold)
{
    assert_non_null(kernel->context);
    kernel->held = hold;
}

static void stop(struct kernel *kernel)
{
    assert_true(kernel->context && !kernel->stopping);
    kernel->stopping = true;
}

static bool is_frozen(struct kernel *kernel)
{
    return kernel->frozen;
}

struct world *world_new(void)
{
    static const struct language languages[] = {
        { .name = "python", .installed = true, .prestart = true, .call_vars = true },
        { .name = "bash", .installed = true },
        { .name = "r" },
    };
    struct world *world = NEW(struct world);

    world->host = (struct host){ now_ms,  wake_at,   settled, closed,      can_enter, start,
                                 execute, interrupt, reseed,  hold_output, stop,      is_frozen };
    world->wake_ms = NEVER;
    world->sandbox = sandbox_open(&world->host, &(struct sandbox_config){ .languages = languages,
                                                                          .language_count = COUNT(languages),
                                                                          .workdir = "/" });
    return world;
}

void world_free(struct world *world)
{
    sandbox_close(world->sandbox);
    for (size_t i = 0; i < world->kernel_count; i++) {
        if (world->kernels[i]->context) {
            assert_true(world->kernels[i]->stopping);
            fake_gone(world->kernels[i]);
        }
        vars_clear(&world->kernels[i]->vars);
        free(world->kernels[i]->code);
        free(world->kernels[i]);
    }
    assert_true(world->closed);
    sandbox_free(world->sandbox);
    free(world->kernels);
    free(world);
}

void world_wait(struct world *world, uint64_t ms)
{
    uint64_t until_ms = world->now_ms + ms;

    while (world->wake_ms <= until_ms) {
        world->now_ms = world->wake_ms > world->now_ms ? world->wake_ms : world->now_ms;
        world->wake_ms = NEVER;
        sandbox_tick(world->sandbox);
    }
    world->now_ms = until_ms;
}

struct kernel *world_newest(const struct world *world)
{
    return world->kernels[world->kernel_count - 1];
}

struct stream *world_run(struct world *world, const char *language, const char *code, uint64_t timeout_ms)
{
    struct cell_request request = { .language = str_from(language),
                                    .code = str_from(code),
                                    .timeout_ms = timeout_ms };

    return core_service()->execute(core_service(), world->sandbox, &request);
}

void fake_ready(struct kernel *kernel)
{
    kernel->ready = true;
    context_kernel_ready(kernel->context);
}

static void start_cell(struct kernel *kernel)
{
    assert_non_null(kernel->code);
    if (!kernel->started)
        context_cell_event(kernel->context,
                           &(struct cell_event){ .kind = EVENT_STARTED, .count = ++kernel->count });
    kernel->started = true;
}

void fake_print(struct kernel *kernel, struct str text)
{
    start_cell(kernel);
    context_cell_event(kernel->context, &(struct cell_event){ .kind = EVENT_STDOUT, .text = text });
}

void fake_finish(struct kernel *kernel)
{
    start_cell(kernel);
    free(kernel->code);
    kernel->code = NULL;
    kernel->started = kernel->answered = false;
    context_cell_event(kernel->context, &(struct cell_event){ .kind = EVENT_END });
}

void fake_gone(struct kernel *kernel)
{
    struct context *context = kernel->context;

    kernel->context = NULL;
    context_kernel_gone(context, "it died");
}

static void done(struct reply *reply, enum refusal refusal, const struct context_info *context)
{
    struct answer *answer = CONTAINER_OF(reply, struct answer, reply);

    answer->calls++;
    answer->refusal = refusal;
    snprintf(answer->id, sizeof(answer->id), "%s", context ? context->id : "");
}

struct reply *answer_init(struct answer *answer)
{
    *answer = (struct answer){ .reply.done = done };
    return &answer->reply;
}
