/* How the generations of Rayito's agent differ, for --emulate. */
#pragma once

#include "core/sandbox.h"

struct generation {
    const char *name, *version;
    bool execute_has_language; /* without it, field 5 of ExecuteRequest is an unknown field */
    bool health_has_lifecycle; /* fields 12 to 15 */
    const char *languages[4];  /* the names that it knows; none for those of the image */
    const char *never_installed;
};

/* The newest, unless `name` is that of an older one. It may be NULL. */
const struct generation *generation_find(const char *name);
/* Whether this generation knows the name, or leaves it to the image. */
bool generation_knows(const struct generation *generation, struct str language);
/* The refusal of an unknown language, which lists the known ones. The caller frees it. */
char *generation_language_rule(const struct generation *generation, const struct sandbox *sandbox);
