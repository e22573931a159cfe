/* What is being judged or timed, in one dialect, and the sandboxes that it gives.
 *
 * A target is launched (the reference agent, or a file with `create`), and then each sandbox is fresh;
 * or it is attached to an address, and then every sandbox is that same one. Any thread may make and
 * destroy sandboxes. Errors are for people, and the caller frees them. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "target/options.h"
#include "transport/transport.h"

enum { EXIT_NONCONFORMING = 1, EXIT_USAGE = 2, EXIT_NOT_MEASURED = 3 };
enum { TARGET_MAX_TIME_SCALE = 1000 };

struct sdk;
struct sdk_session;
struct launch;
struct probe;

struct target {
    const char *name; /* for people; holds no secret */
    enum dialect dialect;
    const char *contract;
    const char *image;       /* NULL if unknown */
    const char *file_sha256; /* of its target file; NULL if it has none */
    const char **features;   /* languages too; ended by NULL */
    bool reference, launched;
    bool guest;    /* attached, and not disposable */
    bool probed;   /* its features were found, not declared */
    bool emulated; /* its processor is */
    size_t max_sandboxes, max_contexts;
    double time_scale;
    struct sdk *sdk;     /* NULL on the wire */
    struct probe *probe; /* NULL unless it was given as an address */
    /* If not NULL, the target could not be reached or launched, and its features are unknown. */
    const char *problem;

    atomic_size_t launches; /* how many sandboxes it has been asked for */
    _Atomic enum { START_UNTRIED, START_ANNOUNCED, START_SILENT } start; /* private */

    struct target_options options;
    struct launch *launch; /* private */
    struct arena *arena;
};

/* What a fresh sandbox is to be. Zeroed, it is a plain one, ready for cells. */
struct sandbox_spec {
    const struct pair *envs;
    size_t env_count;
    bool hooks;   /* will get hooks, or be paused */
    bool booting; /* leave the `run` hook to the caller */
    bool envd;    /* reads its variables from a stand-in envd */
    bool journal;
    const char *image, *emulate, *fault; /* the reference agent's, in place of the target's */
};

struct sandbox {
    struct target *target;
    struct endpoint endpoint;
    pid_t pid;          /* of the agent if it runs on this machine, else 0 */
    uint64_t launch_ns; /* from the start of `create` until it was ready */
    bool emulated;
    struct sdk_session *session; /* that of sandbox_connect(); NULL on the wire */
    struct instance *instance;   /* private */
};

/* Whether `options` leave the dialect open, so that the reference agent can be opened in each. */
bool target_has_both_dialects(const struct target_options *options);
/* NULL on bad usage or a bad file. A URL is probed, and the reference agent is launched once to learn
 * its languages; if that fails, `problem` says why. An open dialect is taken as gRPC. */
struct target *target_open(const struct target_options *options, char **error);
/* Its sandboxes must have been destroyed. Accepts NULL. */
void target_close(struct target *target);
/* The sandbox that target_open() launched, if `options.keep_scout` and it is still there; the caller
 * destroys it. It keeps a journal. */
struct sandbox *target_take_scout(struct target *target);
/* A language or feature, `wire` and `sdk-NAME` included. */
bool target_has(const struct target *target, const char *feature);

/* Blocks until the sandbox is ready. `spec` may be NULL. NULL on failure or interruption. */
struct sandbox *sandbox_create(struct target *target, const struct sandbox_spec *spec, char **error);
/* Its handles must have been closed. False, after a line on stderr, if the sandbox may still exist or its
 * agent had crashed. Accepts NULL. */
bool sandbox_destroy(struct sandbox *sandbox);
/* A handle for one thread, through the target's SDK if it has one. Never NULL. */
struct transport *sandbox_connect(struct sandbox *sandbox);
/* Runs the target's `pause` or `resume` command, if it has one. */
bool sandbox_set_paused(struct sandbox *sandbox, bool paused, char **error);
/* Whether a cell's stream tells of its start before the cell is over. The first call for a target tries one.
 */
bool sandbox_announces_start(struct sandbox *sandbox);
/* The processor's name as a Python cell sees it, such as "aarch64", or NULL. The caller frees it. */
char *sandbox_architecture(struct sandbox *sandbox);
