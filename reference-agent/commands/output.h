/* What one command has written, and the streams that read it. No I/O. */
#pragma once

#include "commands/commands.h"

struct command_output;

/* `moved` runs when a stream has read or left, so that command_output_has_room may have changed. */
struct command_output *command_output_new(void (*moved)(void *owner), void *owner);
/* The owner lets go; the last stream frees it. Streams of a command that has not ended are terminated. */
void command_output_release(struct command_output *output);

/* The owner calls `refuse`, or else `start`, `append` and `end`. */
void command_output_refuse(struct command_output *output, struct command_refusal refusal);
void command_output_start(struct command_output *output, pid_t pid);
void command_output_append(struct command_output *output, enum command_event_kind kind, struct str bytes);
void command_output_end(struct command_output *output, struct command_event end);

/* False while there are streams and all of them lag. */
bool command_output_has_room(const struct command_output *output);
/* Ends the open streams with `why`, and returns their number. */
size_t command_output_cut(struct command_output *output, enum command_end why);

struct command_stream *command_output_open(struct command_output *output, uint64_t from_seq,
                                           void (*wake)(void *reader), void *reader);
struct command_stream *command_stream_refused(struct command_refusal refusal);
