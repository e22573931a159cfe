/* How the servers that speak this dialect differ. --emulate picks one; without it the agent takes what
 * either takes, and refuses bad input more exactly. */
#pragma once

#include "core/refusal.h"
#include "core/sandbox.h"

struct alias {
    const char *spelling, *language;
};

/* What `cwd` in a call to /execute does. */
enum cell_cwd { CELL_CWD_REFUSED, CELL_CWD_IGNORED, CELL_CWD_NEW_CONTEXT };

struct flavor {
    const char *name;

    const struct alias *aliases; /* ends with a NULL spelling */
    bool python_only;
    bool needs_code; /* empty code is refused */
    bool reads_env;  /* `env` lies under `env_vars` */
    bool reads_timeout, enforces_timeout;
    enum cell_cwd cell_cwd;
    bool confines_cwd; /* a context's cwd must lie under the sandbox's, and is made if missing */

    bool uuids;          /* for context ids */
    bool knows_default;  /* the id `default` is accepted */
    bool has_index_page; /* GET / */

    bool detail_errors; /* {"detail": MESSAGE} rather than plain text */
    int unknown_language_status, absent_language_status, failed_kernel_status;

    const char *stream_type;
    bool raw_utf8, null_fields, keepalives;
    bool hang_up_interrupts;
};

/* Any other name, or NULL, gives the agent's own. */
const struct flavor *flavor_find(const char *name);

/* The HTTP status of a refusal. */
int flavor_status(const struct flavor *flavor, enum refusal refusal);

/* The core's name for a language as a caller spells it, for the caller to free. */
char *flavor_language(const struct flavor *flavor, struct str spelling);
/* Why a sandbox cannot run the language of that name, if it cannot. */
enum refusal flavor_check_language(const struct flavor *flavor, const struct sandbox *sandbox,
                                   const char *name);
