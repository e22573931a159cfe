/* Rayito's dialect: gRPC over cleartext HTTP/2, and the lifecycle hooks over HTTP/1.1. */
#pragma once

#include "http/token.h"
#include "relay/wire.h"
#include "runtime/agent.h"

struct rayito;

/* Serves the agent's first sandbox on listening descriptors, which it takes over; -1 for one that is not
 * served. Without hooks the sandbox is running from the start. With them, `run` installs `token`. */
struct rayito *rayito_new(struct agent *agent, struct service *service, struct wire *wire,
                          struct token *token, int grpc_fd, int hooks_fd);
/* Hangs up on every open call. Accepts NULL. */
void rayito_free(struct rayito *rayito);
