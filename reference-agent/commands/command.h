/* One command: its process, pipes and deadline. */
#pragma once

#include <sys/queue.h>

#include "commands/input.h"
#include "commands/output.h"
#include "common/arena.h"
#include "process/output_pipe.h"
#include "process/process.h"

struct command {
    TAILQ_ENTRY(command) link;
    struct command_info info;      /* its pid is 0 until it has started */
    struct arena *arena;           /* holds the text of `info` */
    struct command_input *input;   /* NULL unless it was asked for, and once the command has ended */
    struct command_output *output; /* NULL once it can no longer be connected to */
    struct process *process;       /* NULL once it and all its descendants are gone */
    struct output_pipe *pipes[2];
    struct event *timer; /* the deadline, then the grace, then the end of the replay */
    uint64_t due_ms;     /* 0 if the timer is not set; while suspended, the time that was left */
    struct process_exit end;
    bool kill_tree, suspended, timed_out, ended;
    struct command_list *list;
};

TAILQ_HEAD(command_list, command);

/* Adds the command to the list, which it leaves by itself when nothing of it remains. NULL if there are
 * no descriptors for it. */
struct command *command_start(struct event_base *loop, struct command_list *list,
                              const struct command_request *request);
void command_free(struct command *command);
/* Drops the replay of an ended command, which may free the command. */
void command_forget(struct command *command);
bool command_signal(const struct command *command, int signal);
void command_suspend(struct command *command);
void command_resume(struct command *command);
