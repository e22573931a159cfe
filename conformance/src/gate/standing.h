/* Whether a bench.json can speak for a release: it is whole, and of the target that was judged. */
#pragma once

#include "gate/side.h"

void judge_standing(struct bench_gate *gate);
