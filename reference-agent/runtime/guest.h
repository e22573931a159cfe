/* The COMMAND after `--`. It shares the agent's terminal, gets its signals, and ends it by exiting. */
#pragma once

#include <jansson.h>

#include "runtime/agent.h"

/* Runs it with these variables over the agent's own; a null one is taken out. There is one guest at most. */
void guest_start(struct agent *agent, json_t *variables);
/* Call after agent_run. False if it never started. */
bool guest_finish(void);
