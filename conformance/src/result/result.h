/* result.json, which is all that reports and gates know of a run.
 *
 *   format      1
 *   tool        the version of cellcheck
 *   started, elapsed_ms, strict, time_scale, repeat
 *   target      {name, contracts: {DIALECT: CONTRACT}, features: {DIALECT: [NAME]}, faults: [NAME], guest,
 *               probed, emulated, and where known: image, emulate, sdk, arch (as a cell sees it), problem}
 *   machine     the harness's: {os, arch, cpus}
 *   plan        {count, hash} of the cases selected before sharding; the same in every shard of a run
 *   partial     null, or why this is not the whole suite: any of {filter: [GLOB], skip: [GLOB],
 *               shard: {index (from 1), count}, left_out: how many need a sandbox that this target cannot
 *               give, unmatched: [the filters that fit no case], interrupted: true}
 *   problems    [text]: what fails the run besides cases, such as a stale known failure
 *   summary     {VERDICT: count}, for every verdict
 *   exit_status
 *   clauses     {ID: {area, text, source, levels: {DIALECT: "must" or "should"}}}
 *   cases       [{id, title, file, line, language, dialect, clauses: [ID], level, verdict, elapsed_ms, rerun,
 *                 and where they apply: reason, flaky: true, failures, steps}]
 *
 * A case's `level` is the highest of its clauses. A flaky case has its worst verdict, never `passed`.
 *   failures    [{clause, level, step, file, line, field, expected, observed, message, and maybe means}];
 *               all but `line` are texts
 *   steps       of a case with failures: [{step, line, op, outcome, failed, exchange, observed: {FIELD:
 * value}}], the last ones that it made, with long values cut
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { RESULT_FORMAT = 1 };

#define VERDICTS(X) \
    X(PASSED, "passed") \
    X(FAILED, "failed") \
    X(WARNED, "warned") \
    X(KNOWN, "known") \
    X(NOT_APPLICABLE, "not_applicable") \
    X(NOT_MEASURED, "not_measured")

enum verdict {
#define X(id, name) VERDICT_##id,
    VERDICTS(X)
#undef X
        VERDICT_COUNT
};

const char *verdict_name(enum verdict verdict);
/* Of an item of `cases`. Anything unknown counts as not measured. */
enum verdict result_verdict(const json_t *entry);
/* Sets `summary` and `exit_status` from the rest, and returns that status. */
int result_tally(json_t *result);
/* Writes DIR/result.json atomically, making DIR if need be. On failure errno says why. */
bool result_write(const char *dir, const json_t *result);
