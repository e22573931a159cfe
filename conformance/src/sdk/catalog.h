/* The drivers that cellcheck ships, and the environments that hold their SDKs. */
#pragma once

#include "sdk/sdk.h"

/* The command line that starts the chosen driver, ended by NULL and held by `arena`. The SDK is
 * installed first if need be. On NULL, `*error` is a message for the caller to free. */
char **catalog_command(struct arena *arena, const struct sdk_choice *choice, char **error);
