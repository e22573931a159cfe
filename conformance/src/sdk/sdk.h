/* Steps made through a real SDK. A driver, a child process, calls the SDK and reports what came back;
 * docs/sdks.md has the protocol.
 *
 * When the SDK raised, the observation's outcome is the agent's refusal where the exception shows its
 * status, and otherwise follows from the exception's class. Its `reply` then has
 *   exception   the name of the class
 *   raised      the class's neutral kind: invalid_argument, unimplemented, not_found,
 *               resource_exhausted, unauthenticated, timeout, sdk_error or foreign_error
 * After a RUN that returned, `reply` has `callbacks`: {stdout, stderr, results, error} as the SDK's
 * callbacks were given them, unless the output was large. A driver that dies gives `broken`, and one
 * that hangs `no_answer`. */
#pragma once

#include <sys/types.h>

#include "transport/transport.h"

struct sdk;
struct sdk_session;

/* A deliberate misbehaviour of a driver, which shows that the SDK cases can fail. */
struct sdk_fault {
    const char *name; /* starts with "driver-" */
    const char *sdk;  /* the SDK that `selftest` tries it on */
    const char *description;
};

extern const struct sdk_fault sdk_faults[];
extern const size_t sdk_fault_count;

struct sdk_choice {
    const char *spec;    /* NAME, NAME@VERSION or NAME@PATH */
    const char *command; /* or a shell command that starts a team's own driver */
    const char *fault;   /* one of sdk_faults, or NULL */
};

/* Installs the SDK if it is not cached, starts a driver and reads its greeting. On NULL, `*error` is a
 * message for the caller to free. */
struct sdk *sdk_new(const struct sdk_choice *choice, char **error);
/* Accepts NULL. Its sessions must be closed first. */
void sdk_free(struct sdk *sdk);

/* What the driver declared. */
const char *sdk_name(const struct sdk *sdk);
const char *sdk_version(const struct sdk *sdk);
/* rayito, rayito-e2b, e2b, cube or jupyter */
const char *sdk_family(const struct sdk *sdk);
enum dialect sdk_dialect(const struct sdk *sdk);
/* envs, language, contexts, manage-contexts, context-envs, commands, health or cancel */
bool sdk_can(const struct sdk *sdk, const char *capability);
/* NULL if the SDK can make the step. Otherwise a phrase such as "has no call that lists contexts", and
 * the step's outcome would be `unsupported`; only a cell's variables are passed on regardless. No SDK
 * tells when a cell has started, only when its first output has come. */
const char *sdk_lacks(const struct sdk *sdk, const struct step *step);

/* One of the SDK's sandbox objects, in a driver process that no other session uses meanwhile: open one
 * for each case. Any thread may call this. It connects at its first step. `endpoint` and `envs` must
 * outlive it. jupyter-client needs no `url`: each session is a new process with kernels of its own,
 * which get `envs`. Other drivers ignore `envs`. */
struct sdk_session *sdk_session_open(struct sdk *sdk, const struct endpoint *endpoint,
                                     const struct pair *envs, size_t env_count);
/* Accepts NULL. Its handles must be closed first. */
void sdk_session_close(struct sdk_session *session);
/* A handle for transport_call() and transport_close(). A session's handles may be used at once. */
struct transport *sdk_session_transport(struct sdk_session *session);
/* Starts the driver and connects now instead of at the first step, and returns the driver's process id.
 * On -1, `*error` is a message for the caller to free. */
pid_t sdk_session_connect(struct sdk_session *session, char **error);
