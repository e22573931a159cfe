/* Cases that could not make a check because a cell's output was lost. The judge charges such a loss to a
 * clause about output, and keeps in the failure's `hides` what the check's own clause would have been charged
 * with. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether another try might let the case make that check. */
bool blind_may_see(const json_t *result, const json_t *entry);
/* Output that is missing every time, in a language that loses none at random, is the fault of what the case
 * does. Charges such failures to the check's own clause. */
void blind_give_back(const json_t *result, json_t *entry);
