/* Whole answers that say no. Each finishes the outlet. */
#pragma once

#include "e2b/fields.h"
#include "e2b/flavor.h"
#include "relay/wire.h"

/* The SDKs look for the last three words. */
#define SANDBOX_GONE "the sandbox was not found"

/* As the control API and envd do: {"code": STATUS, "message": MESSAGE}. */
void answer_api_error(struct outlet *outlet, int status, const char *message);
/* The same, with 400 or 501. False, with no answer, if there is no problem. */
bool answer_api_problem(struct outlet *outlet, const struct problem *problem);

/* As the flavor's code interpreter does. */
void answer_error(struct outlet *outlet, const struct flavor *flavor, int status, const char *message);
void answer_problem(struct outlet *outlet, const struct flavor *flavor, const struct problem *problem);
/* `context_id` is as the caller wrote it. */
void answer_refusal(struct outlet *outlet, const struct flavor *flavor, enum refusal refusal,
                    struct str context_id);
