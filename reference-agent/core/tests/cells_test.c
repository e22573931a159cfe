#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/tests/check.h"
#include "core/replay.h"
#include "core/tests/world.h"

static char last_id[32];

/* Checks all that the stream has now, a word for each event. */
static void expect(struct stream *stream, const char *want)
{
    static const char *const words[] = { "started", "out", "err", "result", "", "end", "" };
    struct evbuffer *seen = buffer_new();

    for (const struct cell_event *event; (event = stream->next(stream));) {
        buffer_add(seen, str_from(words[event->kind]));
        buffer_add(seen,
                   event->kind == EVENT_REFUSED ? str_from(refusal_message(event->refusal)) : event->name);
        buffer_add(seen, STR(" "));
        if (event->kind == EVENT_STARTED)
            snprintf(last_id, sizeof(last_id), "%s", event->execution_id);
    }
    assert_str(str_trim(buffer_str(seen)), want);
    evbuffer_free(seen);
}

static void expect_last(struct stream *stream, const char *want)
{
    expect(stream, want);
    stream->close(stream, false);
}

static struct world *ready_world(struct kernel **python)
{
    struct world *world = world_new();

    *python = world_newest(world);
    fake_ready(*python);
    return world;
}

static struct stream *reattach(struct world *world, uint64_t from_seq)
{
    struct reattach_request request = { STR("default"), str_from(last_id), from_seq };

    return core_service()->reattach(core_service(), world->sandbox, &request);
}

static void flood(struct kernel *kernel, size_t bytes)
{
    static const char chunk[EVENT_MAX_CHUNK_BYTES];

    for (size_t sent = 0; sent < bytes; sent += sizeof(chunk))
        fake_print(kernel, (struct str){ chunk, sizeof(chunk) });
}

TEST(a_timeout_interrupts_and_keeps_the_kernel)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stream = world_run(world, NULL, "x", 2000);

    world_wait(world, 2000);
    assert_int_equal(python->interrupts, 0);
    world_wait(world, 1);
    assert_int_equal(python->interrupts, 1);
    fake_finish(python);
    world_wait(world, 60000);
    expect_last(stream, "started ExecutionTimeout end");
    assert_false(python->stopping);
    world_free(world);
}

TEST(an_ignored_interrupt_leads_to_a_restart_that_ends_the_queue)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stuck = world_run(world, NULL, "x", 1000), *next = world_run(world, NULL, "y", 0);

    world_wait(world, 6000);
    assert_false(python->stopping);
    world_wait(world, 1);
    assert_true(python->stopping);
    fake_gone(python);
    expect_last(stuck, "started err ExecutionTimeout end");
    expect_last(next, "started KernelRestarted end");
    world_free(world);
}

TEST(a_restart_after_a_hang_up_spares_the_queue)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stuck = world_run(world, NULL, "x", 0), *next = world_run(world, NULL, "y", 0);

    stuck->close(stuck, true);
    world_wait(world, 5000);
    fake_gone(python);
    fake_ready(world_newest(world));
    fake_finish(world_newest(world));
    expect_last(next, "started err end");
    world_free(world);
}

TEST(a_lost_supervisor_leaves_only_the_default_context)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *running = world_run(world, "bash", "x", 0), *queued = world_run(world, "bash", "y", 0);
    struct kernel *bash = world_newest(world);
    struct context_info info;

    fake_ready(bash);
    context_supervisor_lost(python->context);
    fake_gone(bash);
    fake_gone(python);
    expect_last(running, "started KernelDied end");
    expect_last(queued, "started KernelDied end");
    assert_false(sandbox_ready(world->sandbox));
    expect_last(world_run(world, NULL, "z", 0), refusal_message(REFUSED_STARTING_OVER));
    fake_ready(world_newest(world));
    assert_true(sandbox_ready(world->sandbox));
    assert_false(sandbox_find_context(world->sandbox, STR("default-bash"), STR(""), &info));
    expect_last(world_run(world, NULL, "z", 0), "");
    world_free(world);
}

TEST(a_cell_that_ended_in_time_is_not_timed_out_while_its_output_arrives)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stream = world_run(world, NULL, "x", 1000);

    python->answered = true;
    world_wait(world, 1500);
    fake_finish(python);
    expect_last(stream, "started end");
    world_free(world);
}

TEST(racing_cells_share_a_lazy_kernel_and_time_out_while_it_boots)
{
    struct world *world = world_new();
    struct stream *brief = world_run(world, "bash", "x", 100), *patient = world_run(world, "bash", "y", 0);

    assert_int_equal(world->kernel_count, 2);
    world_wait(world, 200);
    expect_last(brief, "started ExecutionTimeout end");
    fake_ready(world_newest(world));
    assert_string_equal(world_newest(world)->code, "y");
    patient->close(patient, false);
    world_free(world);
}

TEST(suspended_time_does_not_count_and_all_output_waits_for_the_caller)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stream = world_run(world, NULL, "x", 1000);

    fake_print(python, STR("a"));
    expect(stream, "started out");
    assert_int_equal(sandbox_suspend(world->sandbox), 1);
    expect(stream, "suspending");
    stream->close(stream, true);
    flood(python, 2 * REPLAY_KEPT_BYTES);
    world_wait(world, 100000);
    sandbox_resume(world->sandbox, true);
    assert_int_equal(python->reseeds, 1);
    stream = reattach(world, 3);
    assert_int_equal(stream->next(stream)->seq, 3);
    stream->close(stream, true);
    world_wait(world, 1000);
    assert_int_equal(python->interrupts, 0);
    world_wait(world, 1);
    assert_int_equal(python->interrupts, 1);
    world_free(world);
}

TEST(a_hang_up_interrupts_a_running_cell_and_removes_a_queued_one)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *running = world_run(world, NULL, "x", 0), *queued = world_run(world, NULL, "y", 0);

    queued->close(queued, true);
    assert_int_equal(python->interrupts, 0);
    running->close(running, true);
    assert_int_equal(python->interrupts, 1);
    fake_finish(python);
    assert_null(python->code);
    world_free(world);
}

TEST(a_death_that_nobody_saw_is_told_to_the_next_cell_once)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    static const char *const wants[] = { "started end", "started err end", "started end" };

    for (size_t i = 0; i < COUNT(wants); i++) {
        struct stream *stream = world_run(world, NULL, "x", 0);

        fake_finish(world_newest(world));
        expect_last(stream, wants[i]);
        if (i == 0) {
            fake_gone(python);
            fake_ready(world_newest(world));
        }
    }
    world_free(world);
}

TEST(a_lazy_kernel_that_fails_to_start_leaves_no_context)
{
    struct world *world = world_new();
    struct stream *stream = world_run(world, "bash", "x", 0);
    struct context_info info;

    fake_gone(world_newest(world));
    expect_last(stream, refusal_message(REFUSED_KERNEL_FAILED));
    assert_false(sandbox_find_context(world->sandbox, STR("default-bash"), STR(""), &info));
    world_free(world);
}

TEST(a_lone_slow_reader_holds_the_cell_and_a_stalled_one_is_cut_off)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stream = world_run(world, NULL, "x", 0);

    while (!python->held)
        flood(python, 1);
    for (int round = 0; round < 3; round++) {
        world_wait(world, REPLAY_STALL_MS - 1);
        while (python->held)
            assert_int_not_equal(stream->next(stream)->kind, EVENT_ERROR);
        while (!python->held)
            flood(python, 1);
    }
    world_wait(world, REPLAY_STALL_MS);
    assert_false(python->held);
    expect(stream, "OutputTruncated end");
    stream->close(stream, true);
    assert_int_equal(python->interrupts, 0);
    world_free(world);
}

TEST(a_laggard_never_holds_up_another_reader)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *laggard = world_run(world, NULL, "x", 0);

    fake_print(python, STR("a"));
    expect(laggard, "started out");

    struct stream *prompt = reattach(world, 0);

    for (size_t sent = 0; sent <= REPLAY_LAG_BYTES; sent += EVENT_MAX_CHUNK_BYTES) {
        flood(python, 1);
        expect(prompt, "out");
        assert_false(python->held);
    }
    expect_last(laggard, "OutputTruncated end");
    expect_last(reattach(world, 1), refusal_message(REFUSED_SEQ_OUT_OF_RANGE));
    prompt->close(prompt, true);
    world_free(world);
}

TEST(an_ended_cell_is_forgotten_after_30_s_or_32_others)
{
    struct kernel *python;
    struct world *world = ready_world(&python);

    for (int by_count = 0; by_count < 2; by_count++) {
        struct stream *stream = world_run(world, NULL, "x", 0);

        fake_finish(python);
        expect_last(stream, "started end");
        for (int i = 0; i < 32; i++) {
            expect_last(reattach(world, 1), "started end");
            stream = by_count ? world_run(world, NULL, "y", 0) : NULL;
            if (stream) {
                fake_finish(python);
                stream->close(stream, false);
            }
            world_wait(world, by_count ? 0 : 938);
        }
        expect_last(reattach(world, 1), refusal_message(REFUSED_NO_EXECUTION));
    }
    world_free(world);
}

TEST(a_full_queue_refuses_the_next_cell)
{
    struct world *world = world_new();

    for (int i = 0; i < 256; i++)
        expect_last(world_run(world, NULL, "x", 0), "");
    expect_last(world_run(world, NULL, "x", 0), refusal_message(REFUSED_TOO_MANY_CELLS));
    world_free(world);
}

TEST(new_sandbox_variables_replace_only_unused_kernels)
{
    struct kernel *python;
    struct world *world = ready_world(&python);
    struct stream *stream = world_run(world, "bash", "x", 0);
    struct kernel *bash = world_newest(world);
    struct vars vars = { 0 };

    fake_ready(bash);
    vars_set(&vars, "HUE", "teal");
    sandbox_set_vars(world->sandbox, &vars);
    assert_false(bash->stopping);
    fake_gone(python);
    assert_string_equal(vars_get(&world_newest(world)->vars, "HUE"), "teal");
    stream->close(stream, false);
    vars_clear(&vars);
    world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timeout_interrupts_and_keeps_the_kernel),
        cmocka_unit_test(an_ignored_interrupt_leads_to_a_restart_that_ends_the_queue),
        cmocka_unit_test(a_restart_after_a_hang_up_spares_the_queue),
        cmocka_unit_test(a_lost_supervisor_leaves_only_the_default_context),
        cmocka_unit_test(a_cell_that_ended_in_time_is_not_timed_out_while_its_output_arrives),
        cmocka_unit_test(racing_cells_share_a_lazy_kernel_and_time_out_while_it_boots),
        cmocka_unit_test(suspended_time_does_not_count_and_all_output_waits_for_the_caller),
        cmocka_unit_test(a_hang_up_interrupts_a_running_cell_and_removes_a_queued_one),
        cmocka_unit_test(a_death_that_nobody_saw_is_told_to_the_next_cell_once),
        cmocka_unit_test(a_lazy_kernel_that_fails_to_start_leaves_no_context),
        cmocka_unit_test(a_lone_slow_reader_holds_the_cell_and_a_stalled_one_is_cut_off),
        cmocka_unit_test(a_laggard_never_holds_up_another_reader),
        cmocka_unit_test(an_ended_cell_is_forgotten_after_30_s_or_32_others),
        cmocka_unit_test(a_full_queue_refuses_the_next_cell),
        cmocka_unit_test(new_sandbox_variables_replace_only_unused_kernels),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
