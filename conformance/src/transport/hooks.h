/* Rayito's lifecycle hooks, which are HTTP/1.1 on a port of their own. */
#pragma once

#include "transport/recorder.h"

/* The endpoint's token and headers are for the agent's other port, and are not sent. */
void hooks_perform(const struct endpoint *endpoint, const struct step *step, struct recorder *recorder);
