/* Finds out what is at an address. It runs code only in contexts of its own, which it removes. */
#pragma once

#include "transport/transport.h"

enum { PROBE_MAX_LANGUAGES = 8 };

struct probe {
    char *url; /* as given, with the scheme of the dialect that answered */
    enum dialect dialect;
    /* The dialect's newest contract, which is the one to judge by: rayito-0.3, e2b or cube. */
    const char *contract;
    /* What the agent behaves like: rayito-0.1, rayito-0.2, rayito-0.3, e2b or cube. For people only. */
    const char *generation;
    char *agent_version; /* printable; NULL if the dialect has none */
    const char *languages[PROBE_MAX_LANGUAGES];
    size_t language_count;
    bool language_ignored; /* a cell for another language ran as Python */
    bool has_commands;
    bool needs_token; /* a call without the token was refused */

    /* If not NULL, the probe failed for this reason, and the rest is what it had found until then. */
    char *problem;
};

/* `endpoint->url` may also be a bare HOST:PORT. If the scheme's dialect does not answer, the other is
 * tried. `cancel` may be NULL. Never NULL. */
struct probe *probe_endpoint(const struct endpoint *endpoint, struct latch *cancel);
void probe_free(struct probe *probe);

/* `cellcheck probe`; argv[0] is "probe". Returns the exit status. */
int probe_main(int argc, char **argv);
