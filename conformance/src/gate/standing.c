#include "gate/standing.h"

#include <string.h>

static void check_whole(struct bench_gate *gate, const char *whose, const json_t *bench)
{
    if (true_at(bench, "interrupted"))
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s was interrupted", whose);
    if (*text_at(bench, "partial"))
        reasons_add(gate->reasons, REASON_UNMEASURED, "%s is partial: it was narrowed by %s", whose,
                    text_at(bench, "partial"));
}

/* Without `identity` there is only the name, which the benchmark extends with the target's flags. */
static bool has_name(const json_t *timed, const char *name)
{
    const json_t *identity = json_object_get(timed, "identity");
    const char *shown = text_at(timed, "name");

    if (identity)
        return strcmp(text_at(identity, "name"), name) == 0;
    return str_starts(str_from(shown), name) && (shown[strlen(name)] == '\0' || shown[strlen(name)] == ' ');
}

/* What sets a target of bench.json apart from that of result.json, or NULL. */
static const char *difference(struct bench_gate *gate, const json_t *timed, const json_t *judged)
{
    const json_t *identity = json_object_get(timed, "identity");
    const json_t *contract = json_object_get(json_object_get(judged, "contracts"), text_at(timed, "dialect"));
    const char *sdk = text_at(timed, "sdk");

    if (*sdk)
        sdk = arena_printf(gate->arena, "%s@%s", sdk, text_at(timed, "sdk_version"));
    if (!has_name(timed, text_at(judged, "name")))
        return "name";
    if (strcmp(sdk, text_at(judged, "sdk")) != 0)
        return "SDK";
    if (!contract)
        return "dialect";
    if (!agree_at(timed, judged, "image"))
        return "image";
    if (!identity)
        return NULL;
    if (!agree_at(identity, judged, "emulate"))
        return "emulation";
    if (!json_equal(json_object_get(identity, "faults"), json_object_get(judged, "faults")))
        return "faults";
    if (*text_at(judged, "file_sha256") && !agree_at(identity, judged, "file_sha256"))
        return "target file";
    return NULL;
}

/* The benchmark may have timed further targets beside the one that was judged. */
static void check_same_target(struct bench_gate *gate, const char *whose, const struct documents *documents)
{
    const json_t *judged = json_object_get(documents->result, "target");
    struct side side = { .bench = documents->bench };
    const char *name = "nothing", *what = "name";
    size_t i;

    if (!judged || !side.bench || true_at(side.bench, "interrupted"))
        return;
    json_array_foreach(json_object_get(side.bench, "targets"), i, side.target) {
        if (!side_is_judged(side))
            continue;
        name = side_name(side);
        if (!(what = difference(gate, side.target, judged)))
            return;
    }
    reasons_add(gate->reasons, REASON_UNMEASURED,
                "%s and its result are of different targets: %s and %s differ in their %s", whose, name,
                text_at(judged, "name"), what);
}

void judge_standing(struct bench_gate *gate)
{
    struct side side = { .bench = gate->now->bench };
    size_t i;

    check_whole(gate, "the benchmark", gate->now->bench);
    check_whole(gate, "the baseline's benchmark", gate->then->bench);
    check_same_target(gate, "the benchmark", gate->now);
    check_same_target(gate, "the baseline's benchmark", gate->then);
    json_array_foreach(json_object_get(side.bench, "targets"), i, side.target)
        if (*text_at(side.target, "problem"))
            reasons_add(gate->reasons, REASON_UNMEASURED, "%s: %s", side_name(side),
                        text_at(side.target, "problem"));
    side.bench = gate->then->bench;
    json_array_foreach(json_object_get(side.bench, "targets"), i, side.target)
        if (side_is_judged(side) && !side_counterpart(gate->now->bench, side).target)
            reasons_add(gate->reasons, REASON_UNMEASURED, "%s was timed in the baseline, but not now",
                        side_name(side));
    if (*text_at(gate->now->bench, "workloads"))
        reasons_add(gate->reasons, REASON_NOTE, "the metrics are those of %s, not the standard ones",
                    text_at(gate->now->bench, "workloads"));
}
