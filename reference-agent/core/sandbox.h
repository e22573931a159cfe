/* A sandbox: contexts, their queues and variables. It does no I/O; its host (host.h) does. */
#pragma once

#include "core/refusal.h"
#include "core/vars.h"

enum { SANDBOX_MAX_CONTEXTS = 8 };

struct sandbox;

struct language {
    const char *name;
    bool installed; /* false: a known name that this image lacks */
    bool prestart;  /* its default context starts with the sandbox */
    bool call_vars; /* it can scope variables to one cell */
};

/* Its strings are borrowed until the next call into the core or the return to the loop. */
struct context_info {
    const char *id, *language, *cwd;
    bool unused; /* its present kernel has been given no cell */
};

/* Every known language, installed or not. The first is the default. */
const struct language *sandbox_languages(const struct sandbox *sandbox, size_t *count);
/* The context that a cell with this id or language (or neither) would run in, if it exists now. */
bool sandbox_find_context(const struct sandbox *sandbox, struct str id, struct str language,
                          struct context_info *info);
/* Whether every pre-started context has had a kernel since the sandbox opened or last rotated. */
bool sandbox_ready(const struct sandbox *sandbox);
const char *sandbox_workdir(const struct sandbox *sandbox);
/* What a command gets: the base environment, then the sandbox's variables. The caller clears it. */
struct vars sandbox_environment(const struct sandbox *sandbox);

/* Replaces the sandbox's variables. If they differ, every kernel that has run no cell is replaced;
 * the others get them when they next restart. */
void sandbox_set_vars(struct sandbox *sandbox, const struct vars *vars);
/* A fresh start after a snapshot: sets the variables and, unless NULL, the working directory, and
 * replaces every kernel. The sandbox is not ready until they are up. */
void sandbox_rotate(struct sandbox *sandbox, const struct vars *vars, const char *workdir);
/* Ends the streams of all cells that have not ended, and interrupts nothing. Returns their number. */
size_t sandbox_dismiss_readers(struct sandbox *sandbox, enum refusal refusal);
/* Ends every stream with REFUSED_SUSPENDING, interrupts nothing, refuses new streams and stops the
 * clock of timeouts. Returns the number of streams that it ended. */
size_t sandbox_suspend(struct sandbox *sandbox);
/* Undoes that. With `reseed`, kernels that can do so reseed their generators before their next cell. */
void sandbox_resume(struct sandbox *sandbox, bool reseed);
/* Restarts each context whose kernel is frozen. Returns whether there was one, or a kernel has died since the
 * last sandbox_suspend. */
bool sandbox_check_kernels(struct sandbox *sandbox);
