/* Tells a benchmark's newly wrong samples from those of an old fault. */
#pragma once

#include "gate/side.h"

void judge_answers(struct bench_gate *gate, struct side ours);
