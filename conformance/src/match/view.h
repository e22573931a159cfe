/* An observation as the fields that a case can name. */
#pragma once

#include "transport/observation.h"

/* What a field holds, so that a misspelt member or word is caught when the case is loaded. */
struct shape {
    const char *name;
    const struct shape *members; /* of it or of its items; ended by a NULL name */
    const char *const *words;    /* the only texts that it or its items can be */
    bool open;                   /* any JSON */
    bool timed;                  /* milliseconds, whose upper bounds scale */
    bool wire;                   /* no SDK shows it */
};

/* Ended by a NULL name. */
extern const struct shape view_fields[];
/* By enum anomaly; ended by NULL. */
extern const char *const anomaly_names[];

/* NULL if `shapes` has none of that name. */
const struct shape *shape_find(const struct shape *shapes, const char *name);
/* An object of those fields that came. Its texts need not be UTF-8. */
json_t *view_new(const struct observation *seen, enum operation op);
/* The value at a path such as "made.results.0.text", where an index may be `last`; NULL if there is none. */
const json_t *view_follow(const json_t *value, const char *path);
