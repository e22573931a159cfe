/* A finding in words, for every format. The caller frees each text. */
#pragma once

#include <jansson.h>

/* A terminal or a pull request shows no more than these; the page and result.json have all. */
enum { LEADING_FINDINGS = 15 };

/* Its harm, or else MUST or SHOULD. */
const char *finding_kind(const json_t *finding);
/* Such as "ENV-RESTORE, SHOULD; 3 cases in python, bash; steady". */
char *finding_reach(const json_t *finding);
/* What its smallest case expected and observed, in a line. */
char *finding_evidence(const json_t *finding);
