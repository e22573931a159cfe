/* Joins a case's attempts into its item of result.json's `cases`. */
#pragma once

#include "result/result.h"

struct tally {
    json_t *entry;
    json_t *reached; /* how often each step has been judged */
    size_t attempts, passes, troubles;
    bool wants_retry; /* its last attempt met trouble that may pass */
};

/* Takes over `attempt`, which is from attempt_run(). The entry's verdict is left to the caller, unless the
 * attempt found that the case does not apply. */
void tally_add(struct tally *tally, json_t *attempt);
/* Ends the tally. A failure that needed a second try to count, and got none, leaves its case not measured. */
void tally_close(struct tally *tally);
/* Takes a failure out of an entry, and with its last one all that tells of failures. */
void tally_withdraw(json_t *entry, const json_t *failure);
