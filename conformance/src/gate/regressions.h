/* Compares a target's timings and memory with those of its --vs side and of the baseline. */
#pragma once

#include "gate/side.h"

void judge_regressions(struct bench_gate *gate, struct side ours);
