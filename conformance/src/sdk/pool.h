/* An SDK's idle drivers. Starting one costs up to a second, so sessions take turns with them. */
#pragma once

#include "sdk/driver.h"
#include "sdk/sdk.h"

/* An idle driver that may reach `endpoint`, or a new one. On NULL, `*error` is for the caller to free. */
struct driver *pool_take(struct sdk *sdk, const struct endpoint *endpoint, char **error);
/* Takes over the caller's hold on a driver that is attached to no sandbox. */
void pool_return(struct sdk *sdk, struct driver *driver);
/* Whether its drivers have kernels of their own instead of a target, and so serve one session each. */
bool sdk_is_standalone(const struct sdk *sdk);
