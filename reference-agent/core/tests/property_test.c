/* Random calls, hang-ups, deaths and pauses from fixed seeds. Whatever the order, every stream keeps its
 * shape, gets only its own output and ends, and every reply comes exactly once. */
#include <stdio.h>

#include "common/tests/check.h"
#include "core/tests/world.h"

enum { SEEDS = 400, MOVES = 600 };

struct caller {
    struct stream *stream;
    char code[16];
    uint64_t seq;
    bool errored, over;
};

struct game {
    struct world *world;
    unsigned seed;
    struct caller callers[MOVES];
    struct answer answers[MOVES];
    size_t caller_count, answer_count;
    bool suspended;
};

static size_t draw(struct game *game, size_t below)
{
    return (size_t)rand_r(&game->seed) % below;
}

static void pull(struct caller *caller)
{
    for (const struct cell_event *event; caller->stream && (event = caller->stream->next(caller->stream));) {
        assert_false(caller->over);
        caller->over = event->kind == EVENT_END || event->kind == EVENT_REFUSED;
        if (event->kind == EVENT_REFUSED)
            continue;
        assert_int_equal(event->seq, ++caller->seq);
        assert_int_equal(event->kind == EVENT_STARTED, event->seq == 1);
        assert_true(!caller->errored || event->kind == EVENT_END);
        caller->errored = event->kind == EVENT_ERROR;
        if (event->kind == EVENT_STDOUT)
            assert_str(event->text, caller->code);
    }
}

static struct str some_context(struct game *game, char id[65])
{
    struct context_info contexts[SANDBOX_MAX_CONTEXTS];
    size_t count = core_service()->list_contexts(core_service(), game->world->sandbox, contexts);

    assert_str(str_from(contexts[0].id), "default");
    snprintf(id, 65, "%s", contexts[draw(game, count)].id);
    return str_from(id);
}

static void send_cell(struct game *game)
{
    struct caller *caller = &game->callers[game->caller_count];
    struct cell_request request = { .timeout_ms = draw(game, 3) * 1000 };
    char id[65];

    snprintf(caller->code, sizeof(caller->code), "%d", (int)game->caller_count++);
    request.code = str_from(caller->code);
    if (draw(game, 3) == 0)
        request.language = STR("bash");
    else
        request.context_id = some_context(game, id);
    caller->stream = core_service()->execute(core_service(), game->world->sandbox, &request);
}

static void call_on_context(struct game *game)
{
    struct service *service = core_service();
    struct sandbox *sandbox = game->world->sandbox;
    struct reply *reply = answer_init(&game->answers[game->answer_count++]);
    size_t call = draw(game, 3);
    char id[65];

    if (call == 0)
        service->create_context(service, sandbox, &(struct context_request){ 0 }, reply);
    else
        (call == 1 ? service->restart_context : service->destroy_context)(service, sandbox,
                                                                          some_context(game, id), reply);
}

/* False if the kernel has nothing left to do. */
static bool advance(struct kernel *kernel)
{
    if (!kernel->context || (kernel->ready && !kernel->stopping && !kernel->code))
        return false;
    (kernel->stopping ? fake_gone : kernel->ready ? fake_finish : fake_ready)(kernel);
    return true;
}

static void move_kernel(struct game *game)
{
    struct world *world = game->world;
    size_t at = draw(game, world->kernel_count), luck = draw(game, 20);

    while (at + 1 < world->kernel_count && !world->kernels[at]->context)
        at++;

    struct kernel *kernel = world->kernels[at];

    if (!kernel->context)
        return;
    if (luck == 0)
        fake_gone(kernel);
    else if (luck == 19 && draw(game, 4) == 0)
        context_supervisor_lost(kernel->context);
    else if (luck < 3 && kernel->code)
        fake_finish(kernel); /* perhaps just as it is being stopped */
    else if (luck < 10 && kernel->code)
        fake_print(kernel, str_from(kernel->code));
    else
        advance(kernel);
}

static void move_caller(struct game *game)
{
    struct caller *caller = &game->callers[draw(game, game->caller_count)];

    if (caller->stream && draw(game, 3) == 0) {
        caller->stream->close(caller->stream, true);
        caller->stream = NULL;
    }
    pull(caller);
}

static void move(struct game *game)
{
    size_t luck = draw(game, 100);

    if (luck < 20 || game->caller_count == 0)
        send_cell(game);
    else if (luck < 26)
        call_on_context(game);
    else if (luck < 72)
        move_kernel(game);
    else if (luck < 88)
        move_caller(game);
    else if (luck < 98 && !game->suspended)
        world_wait(game->world, draw(game, 4000));
    else if (luck == 98)
        sandbox_rotate(game->world->sandbox, NULL, NULL);
    else if ((game->suspended = !game->suspended))
        sandbox_suspend(game->world->sandbox);
    else
        sandbox_resume(game->world->sandbox, true);
}

static void check_all_ended(struct game *game)
{
    for (size_t i = 0; i < game->caller_count; i++) {
        struct caller *caller = &game->callers[i];

        pull(caller);
        if (caller->stream) {
            assert_true(caller->over);
            caller->stream->close(caller->stream, true);
        }
    }
    for (size_t i = 0; i < game->answer_count; i++)
        assert_int_equal(game->answers[i].calls, 1);
}

static void play(unsigned seed, bool close_midway)
{
    struct game *game = NEW(struct game);

    game->world = world_new();
    game->seed = seed;
    for (int i = 0; i < MOVES; i++)
        move(game);
    if (close_midway) {
        world_free(game->world);
        check_all_ended(game);
    } else {
        for (size_t i = 0; i < game->world->kernel_count;)
            i += !advance(game->world->kernels[i]);
        check_all_ended(game);
        world_free(game->world);
    }
    free(game);
}

TEST(every_call_ends_once_the_kernels_have_done_their_work)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++)
        play(seed, false);
}

TEST(every_call_ends_when_the_sandbox_closes)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++)
        play(seed, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_ends_once_the_kernels_have_done_their_work),
        cmocka_unit_test(every_call_ends_when_the_sandbox_closes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
