/* A stand-in for envd, from which an agent reads a sandbox's variables with `GET /envs`. It serves
 * loopback on a thread of its own. An ENVD step changes how it answers:
 *
 *   ok            200 and the variables, after the step's delay
 *   absent        connections are refused
 *   hang          no answer ever comes
 *   garbage       200 and a body that is not JSON
 *   null, array   200 and `null`, or `[1]`
 *   number        200 and a variable whose value is no text
 *   unauthorized  401 and {"code":401,"message":...}
 *   error         500
 */
#pragma once

#include "transport/step.h"

struct envd;

/* Starts as `ok`, with a copy of `envs`. NULL, with errno set, if it cannot listen. */
struct envd *envd_start(const struct pair *envs, size_t env_count);
/* Accepts NULL. */
void envd_stop(struct envd *envd);
/* http://127.0.0.1:PORT */
const char *envd_url(const struct envd *envd);

bool envd_has_mode(const char *name);
/* Applies an ENVD step before it returns. A step with no name keeps the mode and delay, and one whose
 * `envs` is NULL keeps the variables. Returns the number of requests since the last call. */
uint64_t envd_apply(struct envd *envd, const struct step *step);
