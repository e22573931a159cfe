/* The agent's command line. */
#pragma once

#include "core/vars.h"

/* With a COMMAND, sandboxes may be addressed as PORT-ID under this name. */
#define GUEST_SANDBOX_DOMAIN "cellcheck.localhost"

struct options {
    const char *image;               /* a name or a file */
    const char *emulate;             /* NULL for none */
    const char *grpc, *http, *hooks; /* HOST:PORT, or NULL if not served */
    struct vars vars;
    const char *envd; /* a URL, or NULL */
    uint64_t envd_timeout_ms;
    const char *workdir; /* NULL for a temporary folder */
    const char *home;    /* of the control API's sandboxes; NULL for a temporary folder each */
    const char *token_file;
    bool no_auth;
    uint64_t max_sandboxes; /* made through the control API */
    const char **allowed_hosts;
    size_t allowed_host_count;
    const char **allowed_origins;
    size_t allowed_origin_count;
    const char **faults;
    size_t fault_count;
    bool list_faults;
    const char *journal;  /* a file, or NULL */
    char *const *command; /* what follows --, or NULL */
};

/* Exits with status 2 on bad usage. The options borrow from argv. */
void options_parse(struct options *options, int argc, char **argv);
void options_clear(struct options *options);
