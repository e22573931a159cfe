#include "mutate/replay.h"

#include "match/view.h"
#include "target/interrupt.h"

struct replay {
    struct mutant *mutant;
    struct arena *arena;
    struct hearing hearing; /* what the calls of a case share */
    json_t *changed;        /* the edited view of each named step, for the steps that refer to it */
};

/* False if the case would go no further. */
static bool judge(struct replay *replay, const struct take *take, const struct observation *seen,
                  const json_t *view)
{
    struct hearing hearing = replay->hearing;
    json_t *earlier = json_copy(take->earlier);

    json_object_update_existing(earlier, replay->changed);
    hearing.step = take->step;
    hearing.seen = seen;
    hearing.view = view;
    hearing.earlier = earlier;
    hearing.cancelled = take->cancelled;

    struct ruling ruling = judge_step(&hearing);
    bool goes_on = !ruling.stops;

    mutant_meet(replay->mutant, replay->arena, hearing.job, ruling.failures);
    replay->hearing.output_lost |= ruling.output_lost;
    ruling_clear(&ruling);
    json_decref(earlier);
    return goes_on;
}

static bool replay_take(struct replay *replay, const struct take *take)
{
    struct mutant *mutant = replay->mutant;
    bool concerned = mutant_concerns(mutant, take->kind), goes_on = true;

    if (!take->tape || (!concerned && json_object_size(replay->changed) == 0))
        return true;
    struct tape *tape = tape_copy(take->tape);

    if (concerned)
        mutant->edit->answer(tape, mutant->edit);

    struct observation *seen = tape_play(tape);
    json_t *view = view_new(seen, take->kind.op);
    bool changed = !json_equal(view, take->view);

    /* At best, a benign edit does not show in the view at all. */
    mutant->exercised |= changed || mutant->benign;
    if (changed || json_object_size(replay->changed) > 0)
        goes_on = judge(replay, take, seen, view);
    if (changed && take->step->name)
        json_object_set(replay->changed, take->step->name, view);
    json_decref(view);
    observation_free(seen);
    tape_free(tape);
    return goes_on;
}

void replay_mutants(struct mutants *mutants, const struct recording *recording,
                    const struct attempt_options *options)
{
    for (struct mutant *mutant = mutants->items; mutant < mutants->items + mutants->count; mutant++) {
        for (size_t i = 0; i < recording->plan->job_count && mutant->edit->answer && !interrupted() &&
                           mutant->effect < EFFECT_FAILS;
             i++) {
            const struct reel *reel = &recording->reels[i];
            struct replay replay = {
                .mutant = mutant,
                .arena = mutants->arena,
                .hearing = { .catalogue = options->catalogue,
                             .job = &recording->plan->jobs[i],
                             .time_scale = options->time_scale },
                .changed = json_object(),
            };

            for (size_t j = 0; j < reel->take_count && replay_take(&replay, &reel->takes[j]);)
                j++;
            json_decref(replay.changed);
        }
    }
}
