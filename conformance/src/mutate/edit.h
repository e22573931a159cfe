/* The edits that mutants are made of. */
#pragma once

#include "mutate/tape.h"
#include "mutate/text.h"

/* What an edit is tried on. mutant.c says which operations, languages and endings each stands for. */
enum subject {
    ON_CELLS = 1 << 0,      /* in each language, with each ending */
    ON_ODD_CELLS = 1 << 1,  /* with the endings that no language has a part in */
    ON_GOOD_CELLS = 1 << 2, /* in any language */
    ON_REATTACH = 1 << 3,   /* gRPC */
    ON_COMMANDS = 1 << 4,   /* with each ending */
    ON_CREATION = 1 << 5,   /* that succeeds */
    ON_LISTS = 1 << 6,      /* likewise */
    ON_SUCCESSES = 1 << 7,  /* of each operation */
    ON_REFUSALS = 1 << 8,   /* of each operation and kind */
    ON_EACH_CELL = 1 << 9,  /* in each language, however it ends */
    ON_EACH_NEW = 1 << 10,  /* a new context, in each language */
    ON_EACH_COMMAND = 1 << 11,
    ON_EACH_OPERATION = 1 << 12,
    ON_EACH_CHANGE = 1 << 13, /* a restart or a removal */
    ON_EVERYTHING = 1 << 14,
};

/* A request on its way out. */
struct sending {
    struct step *request;
    enum dialect dialect;
    const char *language;
    struct arena *arena;
};

struct edit {
    const char *part, *verb;
    unsigned subjects;

    /* One of these. An edit that changes nothing does not count, and `request` then returns false. */
    void (*answer)(struct tape *tape, const struct edit *edit);
    bool (*request)(const struct sending *sending, const struct edit *edit);

    /* Arguments, for functions that several rows share. */
    enum seen_kind kind;
    text_edit *text;
    const char *field;

    /* For an edit of a request. */
    const char *about; /* a glob of the cases that are tried first */
    bool strays;       /* it sends a cell to a context that is not the case's */
    bool lingers;      /* once the call has ended, its variables go with each later cell */

    /* For a benign edit. */
    bool http_only;
    bool may_warn;
};

/* Each ends with an empty row. No case may fail with one of the last. */
extern const struct edit answer_edits[], request_edits[], benign_edits[];

/* Puts `text` in place of all that the stream carried, where its first chunk was. */
void edit_set_stream(struct tape *tape, enum seen_kind stream, struct str text);
