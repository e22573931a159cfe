/* Tries the mutants of answers on a recording, without a call. */
#pragma once

#include "mutate/recording.h"

void replay_mutants(struct mutants *mutants, const struct recording *recording,
                    const struct attempt_options *options);
