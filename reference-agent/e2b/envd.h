/* Reads the first sandbox's variables from another envd's GET /envs, without blocking the loop. */
#pragma once

#include <sys/queue.h>

#include "runtime/agent.h"

struct envd;

struct envd_waiter {
    STAILQ_ENTRY(envd_waiter) link;
    /* `error` is NULL if the sandbox now has the variables. It never runs inside envd_refresh. */
    void (*done)(struct envd_waiter *waiter, const char *error);
};

/* By the agent's --envd. */
struct envd *envd_new(struct agent *agent);
/* Fails those who wait. Accepts NULL. */
void envd_free(struct envd *envd);

/* Starts a fetch, or joins the one under way. Waiters are told in order of arrival. `token`, which may be
 * empty, is passed on as X-Access-Token. */
void envd_refresh(struct envd *envd, struct str token, struct envd_waiter *waiter);
