/* What the files of this folder share. */
#pragma once

#include "load/contract.h"
#include "target/child.h"
#include "target/target.h"

enum { MAX_SECRET_BYTES = 64 << 10 };

/* How a target's sandboxes come and go. */
struct launch {
    struct endpoint endpoint; /* what all its sandboxes have in common */
    const char *folder;       /* the target file's */
    const char **create, **destroy, **pause, **resume;
    uint64_t timeout_ms;
    struct sandbox *scout;
};

struct instance {
    struct arena *arena;
    const char *scratch; /* its private folder */
    struct child *child; /* `create` */
    const char *line;    /* what that printed */
    const char *envs_json;
    bool ready;
    const char **languages; /* that it announced; ended by NULL */
};

/* Each of these returns an error in the arena of its first argument, or NULL. */

const char *target_file_read(struct target *target, const char *path, const struct contracts *contracts);
/* Reads a file that holds a secret and maybe a line ending. */
const char *secret_read(struct arena *arena, const char *path, const char **secret);

/* Settles the contract, launches the reference agent once and notes its features. */
const char *reference_open(struct target *target, const struct contract *contract);
/* The contract that the reference agent is judged by unless the user names one; NULL if both dialects are. */
const char *reference_contract(const struct target_options *options);
const char **reference_command(struct sandbox *sandbox, const struct sandbox_spec *spec);
bool is_driver_fault(const char *fault);

/* Fills in the sandbox's endpoint from the line that `create` printed. */
const char *sandbox_read_line(struct sandbox *sandbox);
/* Sends the hooks that start a sandbox, and waits until it is healthy or `deadline_ms` has come. */
const char *sandbox_bring_up(struct sandbox *sandbox, const struct sandbox_spec *spec, uint64_t deadline_ms);
/* Whether anything answers at an attached target's address. */
const char *sandbox_knock(struct sandbox *sandbox);
/* As sandbox_create(), and `*status` is that of `create` if it had exited. */
struct sandbox *sandbox_launch(struct target *target, const struct sandbox_spec *spec, char **error,
                               int *status);
