/* A command's standard input: a pipe that is written from the loop. */
#pragma once

#include "commands/commands.h"

struct command_input;

/* The caller closes `*reader`, the other end. NULL if there are no descriptors for it. */
struct command_input *command_input_new(struct event_base *loop, int *reader);
/* Refuses what is still unwritten. Accepts NULL. */
void command_input_free(struct command_input *input);
/* As commands_send_input. */
void command_input_send(struct command_input *input, const struct str *bytes, command_answer *answer,
                        void *caller);
