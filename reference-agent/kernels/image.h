/* An image: the languages on offer, and how to start and talk to each one's kernel. The file format is in
 * docs/languages.md. */
#pragma once

#include "common/arena.h"
#include "core/sandbox.h"

struct kernel_spec {
    const char *language;
    const char **argv;      /* lists end with NULL; argv[0] is an absolute path */
    const char **env;       /* name, value, and so on */
    const char **fixed_env; /* likewise, but laid over the user's variables */
    bool tcp, interrupt_by_message, ends_own_processes, strip_ansi;
    bool repairs; /* false to drive the kernel as a plain Jupyter client would */
    uint64_t interrupt_every_ms, start_timeout_ms;

    /* Snippets, NULL where there is none. */
    const char *setup, *barrier, *reseed, *set_var, *restore_vars;
    bool vars_in_metadata;

    const char **fork_argv;   /* NULL to start cold */
    const char **fork_unless; /* patterns of variable names */
};

struct image {
    struct arena *arena;
    const char *path; /* the PATH of kernels and commands */
    struct language *languages;
    struct kernel_spec *kernels; /* one for each language */
    size_t count;
};

/* By name or by path. It logs how to add each kernel that is missing. NULL after logging an error. */
struct image *image_load(const char *name);
/* Accepts NULL. */
void image_free(struct image *image);
