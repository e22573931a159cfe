/* The part of a command line that chooses a target. */
#pragma once

#include <event2/buffer.h>
#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>

struct arena;

enum { TARGET_MAX_REPEATS = 32 };

/* Zeroed, it means the reference agent. It borrows its texts, and may be copied. */
struct target_options {
    const char *name; /* TARGET: a URL, a file or "reference"; NULL is "reference" */
    const char *contract, *dialect;
    const char *image, *emulate;
    const char *faults[TARGET_MAX_REPEATS + 1];   /* ended by NULL */
    const char *features[TARGET_MAX_REPEATS + 1]; /* declared on top of the target's own */
    const char *sdk, *sdk_command;
    const char *token_file, *ca_file;
    bool disposable;
    bool keep_scout; /* see target_take_scout() */
};

enum {
    FLAG_CONTRACT = 0x1000,
    FLAG_DIALECT,
    FLAG_IMAGE,
    FLAG_EMULATE,
    FLAG_FAULT,
    FLAG_FEATURE,
    FLAG_SDK,
    FLAG_SDK_COMMAND,
    FLAG_TOKEN_FILE,
    FLAG_CA_FILE,
    FLAG_DISPOSABLE,
};

/* Rows for a getopt_long table. */
// clang-format off
#define TARGET_FLAGS \
    { "contract", required_argument, NULL, FLAG_CONTRACT }, \
    { "dialect", required_argument, NULL, FLAG_DIALECT }, \
    { "image", required_argument, NULL, FLAG_IMAGE }, \
    { "emulate", required_argument, NULL, FLAG_EMULATE }, \
    { "fault", required_argument, NULL, FLAG_FAULT }, \
    { "feature", required_argument, NULL, FLAG_FEATURE }, \
    { "sdk", required_argument, NULL, FLAG_SDK }, \
    { "sdk-command", required_argument, NULL, FLAG_SDK_COMMAND }, \
    { "token-file", required_argument, NULL, FLAG_TOKEN_FILE }, \
    { "ca-file", required_argument, NULL, FLAG_CA_FILE }, \
    { "disposable", no_argument, NULL, FLAG_DISPOSABLE }
// clang-format on

/* Their lines for --help. */
extern const char target_flags_help[];

/* Takes what getopt_long returned. False if that is none of the flags above. */
bool target_flag(struct target_options *options, int flag, const char *value);
/* Lays `spec`, a TARGET with any ",FLAG=VALUE" after it, over `options`. Its texts are kept in `arena`. */
void target_parse(struct arena *arena, const char *spec, struct target_options *options);
/* The arguments that would choose this target again, but for its dialect, quoted for a shell. Each has a
 * space before it. The caller frees the text. */
char *target_arguments(const struct target_options *options);
/* Appends a space, `flag` and a space unless it is NULL, and `value` quoted. Nothing if `value` is NULL. */
void argument_add(struct evbuffer *line, const char *flag, const char *value);
