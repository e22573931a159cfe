/* The mutants that no case has to kill, each with its reason. */
#pragma once

#include "mutate/mutant.h"

#define EXCUSES_FILE "conformance/mutants/excused.yaml"

struct excuse {
    const struct yaml *glob;
    bool impossible; /* it covers mutants that change no call, and not those that do no harm */
    size_t uses;
};

struct excuses {
    struct excuse *items;
    size_t count;
};

/* Returns an error, or NULL. All lives in the file's arena. */
const char *excuses_read(struct excuses *excuses, struct yaml_file *file);
/* Whether one covers the mutant, which no case has killed. The first that does counts as used. */
bool excuses_cover(struct excuses *excuses, const struct mutant *mutant);
