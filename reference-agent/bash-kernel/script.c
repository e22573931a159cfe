/* The shell is an ordinary non-interactive bash, so a cell behaves as a script does. Three habits of bash
 * make that work, and tests/test_bash_kernel.py pins each:
 *
 * - A builtin that is given too many arguments abandons every function, loop, eval and trap in progress,
 *   and bash carries on with the script's next line. That is the way out of an interrupted cell.
 * - `builtin eval ... && ...` leaves `set -e` in force within the cell, which plain `eval` would not, while
 *   the cell's last status alone does not end the shell.
 * - A script that is a pipe is read a byte at a time, so an empty pipe means that all of it has run. */
#include "bash-kernel/script.h"

#include <ctype.h>
#include <string.h>

#include "common/buffer.h"

/* The backslash keeps aliases away, and `builtin` functions. */
#define B "\\builtin "
#define QUIETLY "}&>/dev/null"

bool script_can_name(const char *name)
{
    const char *at = name;

    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return at > name && !*at && !isdigit((unsigned char)*name);
}

static void add(struct script *script, const char *text)
{
    buffer_add(script->text, str_from(text));
}

/* Only printable ASCII is sent, so the shell's locale cannot misread a byte. */
static void add_quoted(struct script *script, const char *text)
{
    add(script, "$'");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            evbuffer_add_printf(script->text, "\\%03o", *at);
        else
            evbuffer_add(script->text, at, 1);
    }
    add(script, "'");
}

static void add_names(struct script *script, const char *command, const struct vars *vars)
{
    add(script, command);
    for (size_t i = 0; i < vars->count; i++)
        evbuffer_add_printf(script->text, " %s", vars->items[i].name);
}

/* Tracing is off between cells; script_cell turns it on again. */
static void add_report(struct script *script, enum step step, const char *status)
{
    evbuffer_add_printf(script->text,
                        "{ " B "printf \"\\n%d %%s %%s\\0\" \"%s\" \"$-\" >>%s;" B "set +vx;" QUIETLY, step,
                        status, script->report_path);
}

static void add_trap(struct script *script, int signal)
{
    add(script, B "trap '");
    add_report(script, STEP_RUN, "130");
    evbuffer_add_printf(script->text, ";{ " B "shift 0 0;" QUIETLY "' %d;", signal);
}

/* Runs after the report, while the kernel answers. The empty line clears what a syntax error leaves in the
 * parser. The jump keeps the line number from being put back, so the next cell starts at line 1. */
static void end_step(struct script *script)
{
    add(script, "\n\n{ ");
    add_trap(script, SCRIPT_UNWIND_SIGNAL);
    add(script, B "shift \"$((LINENO=0))\" 0;" QUIETLY "\n");
}

void script_open(struct script *script, const char *cwd, const char *old_cwd)
{
    add(script, B "cd -- ");
    add_quoted(script, cwd);
    add(script, "||" B "cd /;");
    if (old_cwd) {
        add(script, "OLDPWD=");
        add_quoted(script, old_cwd);
        add(script, ";");
    } else {
        add(script, B "unset OLDPWD;" B "export OLDPWD;");
    }
    /* Bash sends itself SIGINT when a command substitution dies of it. */
    add_trap(script, SIGINT);
    add_trap(script, SCRIPT_UNWIND_SIGNAL);
    add_report(script, STEP_OPEN, "0");
    end_step(script);
}

/* `unset -v` alone would follow a name reference. */
static void add_unset(struct script *script, const struct vars *vars)
{
    add_names(script, B "unset -n", vars);
    add_names(script, "&&" B "unset -v", vars);
}

/* Reports the status of the `{` group that is open, without tripping `set -e` or an ERR trap. */
static void close_and_report(struct script *script, enum step step)
{
    add(script, QUIETLY "&&");
    add_report(script, step, "0");
    add(script, "||");
    add_report(script, step, "$?");
    end_step(script);
}

void script_enter(struct script *script, const struct vars *vars)
{
    add_names(script, "{ " B "declare -p", vars);
    evbuffer_add_printf(script->text, " >>%s;", script->report_path);
    add_names(script, B "declare +r", vars);
    add(script, "&&");
    add_unset(script, vars);
    add(script, "&&" B "export");
    for (size_t i = 0; i < vars->count; i++) {
        evbuffer_add_printf(script->text, " %s=", vars->items[i].name);
        add_quoted(script, vars->items[i].value);
    }
    add(script, ";");
    close_and_report(script, STEP_ENTER);
}

void script_run(struct script *script)
{
    evbuffer_add_printf(script->text, B "eval -- \"$(<%s)\"&&", script->code_path);
    add_report(script, STEP_RUN, "0");
    add(script, "||");
    script_report_run(script);
}

void script_report_run(struct script *script)
{
    add_report(script, STEP_RUN, "$?");
    end_step(script);
}

void script_repair(struct script *script)
{
    /* A last unwind signal may still be pending, and it costs the first line. `jobs` takes the notices of
     * killed jobs, which would otherwise turn up in a later cell. */
    add(script, "{ " B "jobs;" QUIETLY "\n{ " B "jobs;");
    /* After a broken `[[`, bash misparses the next one. */
    add(script, B "eval '[[ a ]]'||");
    /* After leaving a trap by a jump, bash thinks itself still in it, which spoils a bare `return` and
     * $BASH_COMMAND. Running a trap for SIGCHLD clears that. */
    add(script,
        B ":;" B "eval \"" B "trap : CHLD;(" B ":);" B "trap - CHLD;$(" B "trap -p CHLD)\";" QUIETLY "\n");
}

void script_leave(struct script *script, const struct vars *vars, const char *saved, const char *options)
{
    add(script, "{ " B ":;");
    if (vars) {
        add(script, B "set +a;");
        add_unset(script, vars);
        add(script, "&&" B "eval -- ");
        add_quoted(script, saved);
        add(script, strchr(options, 'a') ? "&&" B "set -a;" : ";");
    }
    close_and_report(script, STEP_LEAVE);
}

void script_cell(struct evbuffer *out, struct str code, const char *options)
{
    bool verbose = strchr(options, 'v'), trace = strchr(options, 'x');

    if (verbose || trace)
        evbuffer_add_printf(out, B "set -%s%s;", verbose ? "v" : "", trace ? "x" : "");
    buffer_add(out, code);
}

bool script_parse_report(struct str text, struct step_report *report)
{
    const char *line = text.len > 0 ? memrchr(text.ptr, '\n', text.len) : NULL, *end = text.ptr + text.len;
    const char *gap = line && end - line > 3 ? memchr(line + 3, ' ', (size_t)(end - line - 3)) : NULL;
    uint64_t status;

    if (!gap || !str_to_u64((struct str){ line + 3, (size_t)(gap - line - 3) }, 255, &status))
        return false;
    *report = (struct step_report){
        .step = (enum step)(line[1] - '0'),
        .status = (int)status,
        .options = { gap + 1, (size_t)(end - gap - 1) },
        .saved = { text.ptr, (size_t)(line - text.ptr) },
    };
    return true;
}
