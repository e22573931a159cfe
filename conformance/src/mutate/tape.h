/* An answer as a list of events that can be edited, and played through a recorder again. */
#pragma once

#include "transport/transport.h"

/* One event. */
struct beat {
    enum seen_kind kind;
    struct str text;                   /* STDOUT, STDERR */
    json_t *result;                    /* RESULT; borrowed */
    struct str name, value, traceback; /* ERROR */
    bool unknown;                      /* of a kind that no contract has */
    bool unnumbered, untimed;
};

struct tape {
    enum dialect dialect;
    struct step request; /* only what the recorder reads */
    struct beat *beats;
    size_t beat_count;

    enum outcome outcome;
    struct str message; /* if ptr is set, the call was refused or broken off with `outcome` */
    int status;
    struct str id;
    json_t *reply; /* borrowed; NULL for a stream */
    uint64_t count, first_seq;
    int64_t exit_code;
    uint64_t elapsed_ns, started_ns, output_ns;

    /* How a cell's lines are written over HTTP. */
    bool null_fields, unknown_field, unended_line;

    struct arena *arena;
    json_t *held; /* keeps what is borrowed alive */
};

struct tape *tape_new(const struct observation *seen, const struct step *request, enum dialect dialect);
/* A copy to edit. It borrows from `tape`. */
struct tape *tape_copy(const struct tape *tape);
/* Accepts NULL. */
void tape_free(struct tape *tape);

/* Takes over `value`, and returns it. */
json_t *tape_hold(struct tape *tape, json_t *value);
/* Empties the tape, for tape_add() to fill again. The old events last as long as it does. */
const struct beat *tape_rewind(struct tape *tape, size_t *count);
void tape_add(struct tape *tape, struct beat beat);
/* Adds `beat` with this text, in as many chunks of at most `max` bytes as it takes. */
void tape_add_text(struct tape *tape, struct beat beat, struct str text, size_t max);
/* All the text of one stream. */
struct str tape_text(struct tape *tape, enum seen_kind stream);

/* What a transport would have made of it. A cell's events over HTTP go through the real decoder. */
struct observation *tape_play(const struct tape *tape);
