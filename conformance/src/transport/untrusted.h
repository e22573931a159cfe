/* Parsing what a target sent, in bounded memory. */
#pragma once

#include "transport/recorder.h"

/* NULL if `text` is not JSON, or, with the call stopped, if it holds more values than are allowed. */
json_t *untrusted_json(struct recorder *recorder, struct str text);

/* Notes the anomaly and stops the call as broken. `sample` is what could not be read. */
void untrusted_reject(struct recorder *recorder, const char *problem, struct str sample);
