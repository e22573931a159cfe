/* One bash process, fed a script through a pipe. */
#pragma once

#include "bash-kernel/script.h"
#include "process/process.h"

struct bash;

struct bash_callbacks {
    void (*report)(void *arg, const struct step_report *report);
    /* The last callback. After it the caller may only free the bash. */
    void (*exited)(void *arg, const struct process_exit *end);
    /* No job of an exited bash is left, so freeing it kills nothing. */
    void (*gone)(void *arg, struct bash *bash);
};

/* Cells write to `output[0]` and `output[1]`. NULL, with errno, on failure. */
struct bash *bash_new(struct event_base *loop, const int output[2], const struct bash_callbacks *callbacks,
                      void *arg);
/* Kills it and all its jobs. Accepts NULL. */
void bash_free(struct bash *bash);

/* Add a step to the script, then flush. */
struct script *bash_script(struct bash *bash);
void bash_flush(struct bash *bash);
/* Fills the file that the next STEP_RUN reads. False, with errno, on failure. */
bool bash_load_cell(struct bash *bash, struct str code, const char *options);
bool bash_has_read_all(const struct bash *bash);
/* Whether it has, and has nothing more to report. */
bool bash_is_starved(const struct bash *bash);
struct process *bash_process(const struct bash *bash);
