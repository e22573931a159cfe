/* Deliberate misbehaviours (--fault) and the record of requests (--journal), as decorators on the two seams:
 * dialect to core, and dialect to wire. */
#pragma once

#include <stdio.h>

#include "http/token.h"
#include "relay/wire.h"
#include "runtime/agent.h"

struct faults;

/* Those that the agent's options name. NULL, after logging why, for an unknown name or a journal that
 * cannot be opened. */
struct faults *faults_new(struct agent *agent, const struct token *token);
/* After the dialects are freed. Accepts NULL. */
void faults_free(struct faults *faults);

/* What the dialects are to use. With no fault and no journal, these are the core itself and NULL. */
struct service *faults_service(struct faults *faults);
struct wire *faults_wire(struct faults *faults);

/* A line each: the name, then what it does. */
void faults_list(FILE *out);
