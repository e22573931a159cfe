/* The one judge: whether a value meets a matcher. docs/writing-cases.md lists the matchers. */
#pragma once

#include "common/yaml/yaml.h"
#include "match/view.h"
#include "transport/transport.h"

/* Records an error in the file unless `matcher` makes sense for a field of this shape. `names`, ended by
 * NULL, are the steps that it may refer to. */
void matcher_check(const struct yaml *matcher, const struct shape *shape, const char *const *names);

struct match {
    struct arena *arena;
    double time_scale;
    const struct endpoint *endpoint; /* whose secrets are not shown; may be NULL */
    const json_t *earlier;           /* the view of each named step */

    /* Set by a mismatch. */
    const struct yaml *node;
    const char *field, *expected, *observed;

    const struct yaml *undecided; /* private */
};

/* `matcher` must have been checked. `view` is from view_new(). */
bool match_field(struct match *match, const struct yaml *matcher, const json_t *view, const char *field);
