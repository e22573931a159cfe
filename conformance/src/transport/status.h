/* Each dialect's refusals as neutral outcomes. */
#pragma once

#include "transport/recorder.h"

/* Records an HTTP answer other than 2xx as a refusal, with the message that `body` holds. */
void status_refuse_http(struct recorder *recorder, int status, struct str body);
/* Ends the call with an HTTP answer of any status, whose body is the reply if it is JSON. */
void status_take_http(struct recorder *recorder, int status, struct str body);
