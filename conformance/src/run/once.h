/* An irregularity of the stream shows in nearly every case, and is still one defect. */
#pragma once

#include <jansson.h>

/* Leaves each finding that is an anomaly in its plainest case of each dialect, with the number of others that
 * showed it as `elsewhere`. It takes the finding from those others, whose verdicts the caller decides again.
 */
void anomalies_charge_once(json_t *result);
