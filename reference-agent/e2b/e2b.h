/* E2B's HTTP dialect, which CubeSandbox also serves: the code interpreter, and enough of envd and the
 * control API for the SDKs, all on one port. docs/wire-e2b.md describes it. */
#pragma once

#include <jansson.h>

#include "http/listen.h"
#include "http/token.h"
#include "relay/wire.h"
#include "runtime/agent.h"

struct e2b;

/* Takes over the listener's descriptor and borrows the rest. `wire` may be NULL. */
struct e2b *e2b_new(struct agent *agent, struct service *service, struct wire *wire,
                    const struct token *token, const struct listener *listener);
/* Call before the agent closes its sandboxes for good. Later requests are refused. Accepts NULL. */
void e2b_close(struct e2b *e2b);
/* Accepts NULL. */
void e2b_free(struct e2b *e2b);

/* A new object of the environment variables that point an SDK at this server. */
json_t *e2b_sdk_variables(const struct e2b *e2b);
/* The same for CubeSandbox's SDK, whose Host must be allowed. */
json_t *e2b_cube_variables(const struct e2b *e2b);
