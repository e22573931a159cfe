/* The plain processes of one sandbox (`commands.run`). */
#pragma once

#include <event2/event.h>
#include <sys/types.h>

#include "core/refusal.h"
#include "core/vars.h"

enum { COMMAND_MAX_CHUNK_BYTES = 64 * 1024, COMMANDS_MAX_RUNNING = 256 };

struct commands;
struct command_stream;

/* Borrowed only for the call. */
struct command_request {
    struct str program; /* looked up in the PATH of `environment` */
    const struct str *arguments;
    size_t argument_count;
    const struct vars *environment; /* all of it: sandbox_environment with the call's merged on top */
    struct str cwd;                 /* absolute: the call's, or else sandbox_workdir */
    uint64_t timeout_ms;            /* 0 for none; suspended time does not count */
    uint64_t cpu_seconds;           /* RLIMIT_CPU; 0 for none */
    bool kill_tree;                 /* signals reach every descendant, not just the process group */
    bool open_stdin;                /* else its standard input is empty */
    const struct vars *own_vars;    /* the call's, only to be listed; may be NULL */
    struct str tag;                 /* the caller's name for it */
};

/* A running command, as it was asked for. */
struct command_info {
    pid_t pid;
    struct str program, cwd, tag;
    struct str *arguments;
    size_t argument_count;
    struct vars own_vars;
};

/* A stream is STARTED, output and END, or one REFUSED. */
enum command_event_kind { COMMAND_STARTED, COMMAND_STDOUT, COMMAND_STDERR, COMMAND_END, COMMAND_REFUSED };

enum command_end {
    COMMAND_EXITED,
    COMMAND_SIGNALED,
    COMMAND_TIMED_OUT, /* SIGTERM at the deadline, SIGKILL 5 s later; no descendant is left */
    /* These end only the stream, and carry no exit code. */
    COMMAND_SUSPENDING,
    COMMAND_TRUNCATED, /* this reader fell 64 MiB behind another */
    COMMAND_TERMINATING,
};

/* `kind` is KIND_NONE if the call was accepted. The message is constant. */
struct command_refusal {
    enum refusal_kind kind;
    const char *message;
};

struct command_event {
    enum command_event_kind kind;
    pid_t pid; /* STARTED */

    struct str bytes; /* STDOUT, STDERR: any bytes, at most COMMAND_MAX_CHUNK_BYTES */
    uint64_t seq;     /* STDOUT, STDERR: from 1, shared by both */

    enum command_end end; /* END */
    int exit_code;        /* 128 + the signal, if there is one */
    int signal;           /* 0 for none */

    struct command_refusal refusal; /* REFUSED */
};

struct commands *commands_new(struct event_base *loop);
/* Ends the streams with COMMAND_TERMINATING (they must still be closed) and kills every process, as
 * process_free does. Accepts NULL. */
void commands_free(struct commands *commands);

/* These two always return a stream. Pull from it at once, and again after each `wake`, which must only
 * schedule that pull (event_active) and never call back in.
 *
 * A command ends when its own process exits. What it left in the background lives on with the sandbox,
 * and what that writes goes nowhere. At most 256 commands run, with 8 streams each. */
struct command_stream *commands_start(struct commands *commands, const struct command_request *request,
                                      void (*wake)(void *reader), void *reader);
/* `from_seq` 0 gives new output only. The last MiB can be replayed, until 30 s after the command ends
 * (for the newest 64). */
struct command_stream *commands_connect(struct commands *commands, uint32_t pid, uint64_t from_seq,
                                        void (*wake)(void *reader), void *reader);
/* The next event, or NULL if there is none yet or the last has been taken. It is valid until the reader's
 * next call or its return to the loop. While no reader of a command keeps up, its writes block. */
const struct command_event *command_stream_next(struct command_stream *stream);
/* Frees the stream. The command runs on. */
void command_stream_close(struct command_stream *stream);

/* Oldest first, borrowed until the return to the loop. Returns the count. */
size_t commands_list(const struct commands *commands, const struct command_info *out[COMMANDS_MAX_RUNNING]);

typedef void command_answer(void *caller, struct command_refusal refusal);
/* Writes to the command's standard input, or with NULL closes it, after whatever was sent before. `answer`
 * runs exactly once, when the pipe has taken it all, which may be before this returns. */
void commands_send_input(struct commands *commands, uint32_t pid, const struct str *bytes,
                         command_answer *answer, void *caller);

/* Signals the command's process group. */
struct command_refusal commands_signal(struct commands *commands, uint32_t pid, int signal);
/* Ends every stream with `why`, and returns their number. The commands run on. */
size_t commands_dismiss(struct commands *commands, enum command_end why);
/* Ends every stream with COMMAND_SUSPENDING, refuses new ones and stops the clock of timeouts. Returns
 * the number of streams that it ended. */
size_t commands_suspend(struct commands *commands);
void commands_resume(struct commands *commands);
