/* What is timed: a target in one dialect, or the jupyter-client baseline, and the sandboxes that it gives. */
#pragma once

#include "bench/workload.h"
#include "target/target.h"

struct subject {
    char *name;
    bool yardstick;        /* named by --vs */
    bool follows_dialect;  /* a yardstick for the subjects of its own dialect only */
    bool launched;         /* each of its sandboxes is fresh */
    struct target *target; /* NULL for the baseline */
    struct sdk *baseline;
    char *problem; /* why it gives no more sandboxes; NULL while it does */
    json_t *about; /* what its cells have said: machine, and versions by language */
};

/* One sandbox of a subject. */
struct site {
    struct subject *subject;
    struct transport *transport; /* NULL unless the site is open */
    pid_t pid;                   /* 0 unless it runs on this machine */
    double launch_ms;
    bool has_run[MAX_LANGUAGES];
    bool stuck[MAX_LANGUAGES]; /* a call in that language got no answer, so the next would wait as long */
    struct sandbox *sandbox;
    struct sdk_session *session;
};

bool subject_has_both_dialects(const struct target_options *options);
/* False on bad usage or a bad file, with `*error` for the caller to free. */
bool subject_open(struct subject *subject, const struct target_options *options, char **error);
void subject_close(struct subject *subject);
bool subject_has(const struct subject *subject, const char *language);

/* Blocks until a sandbox with the variables `envs` is ready. On failure the subject has a problem. */
bool site_open(struct site *site, struct subject *subject, const struct pair *envs, size_t env_count);
/* A further handle, for another thread. */
struct transport *site_connect(struct site *site);
/* Accepts a site that is not open. */
void site_close(struct site *site);
