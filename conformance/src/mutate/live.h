/* Tries the mutants of requests on the reference agent. */
#pragma once

#include "mutate/recording.h"

/* Each mutant runs the recorded cases whose requests it changes, until one fails. `pace` is as for
 * recording_make(). */
void live_mutants(struct mutants *mutants, const struct recording *recording, struct schedule pace);
