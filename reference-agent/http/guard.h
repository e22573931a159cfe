/* Keeps web pages away from the agent, whether they call it across origins or rebind a name to it. */
#pragma once

#include "runtime/options.h"

/* NULL if a request with these headers (NULL where absent) may pass; otherwise why not. `host` must be
 * an IP address, localhost or a name given with --allow-host (where * is any text), with or without a port.
 */
const char *guard_refusal(const struct options *options, const char *host, const char *origin);
