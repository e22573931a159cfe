/* Steps as a driver's requests, and its replies as observations. */
#pragma once

#include "sdk/sdk.h"

json_t *connect_request(const struct endpoint *endpoint, const struct pair *envs, size_t env_count);
/* For a step that passes sdk_lacks(). With `notify`, the driver tells of a cell's first output. */
json_t *step_request(const struct step *step, bool notify);
void record_reply(struct recorder *recorder, const struct step *step, enum dialect dialect, json_t *reply);
