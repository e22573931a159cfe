/* The environment of a driver. SDKs call their clouds by default, and boto3 asks a metadata address, so
 * the user's credentials are left out and all traffic but the target's is sent to a closed port. */
#pragma once

#include "transport/transport.h"

/* Reserves a loopback port that refuses connections for as long as the returned socket is open.
 * -1 on failure, and errno says why. */
int fence_reserve_port(int *port);
/* Variables ended by NULL and held by `arena`. `endpoint` may be NULL, and so may its `url`. */
char **fence_environment(struct arena *arena, const struct endpoint *endpoint, int closed_port);
/* Whether two results of fence_environment() are alike. */
bool fence_equal(char *const *a, char *const *b);
