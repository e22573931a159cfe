/* What every format says of a result, in plain text. The caller frees each. */
#pragma once

#include <jansson.h>

/* The target, with whatever tells it from others of its name. */
char *summary_label(const json_t *result);
/* The two answers of a run, each in a few words; and both, with whatever else fails it. */
char *summary_compatibility(const json_t *result);
char *summary_harm(const json_t *result);
char *summary_headline(const json_t *result);
/* Such as "310 passed, 2 failed". */
char *summary_counts(const json_t *result);
/* Why the result is not that of the whole suite on declared features: a list of phrases. */
json_t *summary_caveats(const json_t *result);
/* The failure that weighs most in a case's verdict, or NULL. It is borrowed. */
const json_t *summary_gravest(const json_t *entry);
/* Why a case did not pass, in a line. */
char *summary_reason(const json_t *entry);
/* The same in full: each clause, expected against observed, the exchange and the command that reruns it. */
char *summary_details(const json_t *result, const json_t *entry);
