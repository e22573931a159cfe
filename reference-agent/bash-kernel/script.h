/* The script that drives bash. It is written a step at a time, and each step ends in a report.
 * The shell holds no variable, function or open file of ours but the script itself. */
#pragma once

#include <event2/buffer.h>
#include <signal.h>

#include "core/vars.h"

/* Makes the shell abandon the cell and keep its state. SIGINT stays the cell's own to trap. */
#define SCRIPT_UNWIND_SIGNAL (SIGRTMAX - 2)

enum step {
    STEP_NONE,
    STEP_OPEN,  /* once for each shell */
    STEP_ENTER, /* only for a cell with variables: saves the old values and sets the new */
    STEP_RUN,
    STEP_LEAVE, /* only after variables, an interrupt or a syntax error */
};

struct script {
    struct evbuffer *text; /* what is yet to be sent */
    char *report_path;     /* where the shell writes reports, each ending in NUL */
    char *code_path;       /* where it reads a cell */
};

struct step_report {
    enum step step;
    int status;
    struct str options; /* $- */
    struct str saved;   /* STEP_ENTER: commands that bring back the old values */
};

/* Whether bash can hold a variable of this name. */
bool script_can_name(const char *name);

void script_open(struct script *script, const char *cwd, const char *old_cwd);
/* Its status is not 0 if a variable is read-only, and then nothing has changed. */
void script_enter(struct script *script, const struct vars *vars);
void script_run(struct script *script);
/* For a cell that has jumped past its own report. */
void script_report_run(struct script *script);
/* Goes before script_leave after an interrupt or a syntax error. */
void script_repair(struct script *script);
/* Its status is not 0 if a variable could not be restored. `vars` is NULL if none were set, and
 * `options` are the last that were reported. */
void script_leave(struct script *script, const struct vars *vars, const char *saved, const char *options);

/* What goes in the file at `code_path`. */
void script_cell(struct evbuffer *out, struct str code, const char *options);
/* `text` lacks the NUL. False if it is no report. */
bool script_parse_report(struct str text, struct step_report *report);
