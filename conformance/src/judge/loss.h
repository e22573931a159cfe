/* Tells a cell's output that did not come from output that is wrong. */
#pragma once

#include "match/match.h"

/* For a field of the view that does not meet its matcher: ANOMALY_LOST_OUTPUT or ANOMALY_LOST_RESULT if that
 * is because some or all of it is missing, else ANOMALY_COUNT. `after_loss` puts any difference down to that.
 */
enum anomaly loss_in(const struct match *match, const struct yaml *matcher, const json_t *view,
                     const char *field, bool after_loss);
