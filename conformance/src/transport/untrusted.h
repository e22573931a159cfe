/* Parsing what a target sent, in bounded memory. */
#pragma once

#include "transport/recorder.h"

/* NULL if `text` is not JSON. If one integer is too large for 64 bits, all numbers are read as reals. */
json_t *untrusted_parse(struct str text);
/* The same, but also NULL, with the call stopped, if it holds more values than are allowed. */
json_t *untrusted_json(struct recorder *recorder, struct str text);

/* Notes the anomaly and stops the call as broken. `sample` is what could not be read. */
void untrusted_reject(struct recorder *recorder, const char *problem, struct str sample);
