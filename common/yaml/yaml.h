/* YAML files as trees that remember where each value was written.
 *
 * The reader's schema decides a scalar's type, so `MODE: no` is the text "no". Errors collect in the
 * file, and every getter accepts NULL and returns something harmless for a wrong value. A reader
 * therefore takes what it needs and looks at `file->error` once:
 *
 *     struct yaml_file *file = yaml_load(arena, path);
 *     const struct yaml *root = yaml_map(yaml_root(file), YAML_KEYS("name", "limit"));
 *     name = yaml_text(yaml_need(root, "name"), "");
 *     limit = yaml_uint(yaml_get(root, "limit"), 100, 8);
 *     if (file->error) ...
 */
#pragma once

#include "common/arena.h"

enum {
    YAML_MAX_BYTES = 4 << 20,
    YAML_MAX_DEPTH = 32,
    /* Of the tree with its aliases written out; its text may then be four times YAML_MAX_BYTES. */
    YAML_MAX_VALUES = 200000,
    YAML_MAX_ERRORS = 50,
};

enum yaml_kind { YAML_SCALAR, YAML_LIST, YAML_MAP };

struct yaml {
    enum yaml_kind kind;
    struct yaml_file *file;
    int line;                  /* from 1 */
    int column;                /* from 0 */
    struct str text;           /* of a scalar; a NUL follows it, and it may hold NUL */
    bool blank;                /* nothing was written, as in `key:`; serves as an empty map or list too */
    bool plain;                /* a scalar without quotes, which tells null from "null" */
    size_t count;              /* of items */
    const struct yaml **items; /* a list's items, or a map's values */
    const struct yaml **keys;  /* a map's keys: distinct scalars */
};

struct yaml_file {
    struct arena *arena; /* holds everything, this struct too */
    const char *path;
    const char *error;             /* a line for each, as "PATH:LINE: what is wrong"; NULL if none */
    const struct yaml **documents; /* those that are not blank */
    size_t document_count;
    struct yaml_file *includer; /* if set, it gets this file's later errors too */
    struct yaml_error *errors;
    size_t error_count;
    bool parsed; /* until then, the first error is the only one that means anything */
    bool closed; /* to further errors */
};

/* Neither returns NULL. */
struct yaml_file *yaml_load(struct arena *arena, const char *path);
struct yaml_file *yaml_parse(struct arena *arena, const char *path, struct str text);
/* The file's only document; an error if it has none or several. */
const struct yaml *yaml_root(struct yaml_file *file);

/* Records an error at `node`, unless it has one already or is NULL. */
void yaml_fail(const struct yaml *node, const char *format, ...) PRINTF(2, 3);
/* Leaves out later errors at `node`, because one that is recorded explains them. */
void yaml_excuse(const struct yaml *node);

#define YAML_KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })
/* `node` if it is a map, else NULL. Each key must be among `keys` (ended by NULL; NULL allows any). */
const struct yaml *yaml_map(const struct yaml *node, const char *const *keys);
/* NULL if the key is absent, which for yaml_need is an error. */
const struct yaml *yaml_get(const struct yaml *map, const char *key);
const struct yaml *yaml_need(const struct yaml *map, const char *key);

/* A list's length and items. Any other value that is not blank counts as a list of itself. */
size_t yaml_length(const struct yaml *list);
const struct yaml *yaml_item(const struct yaml *list, size_t index);

/* Scalars. Each returns `fallback` if `node` is NULL or wrong. Only yaml_bytes allows NUL. */
struct str yaml_bytes(const struct yaml *node);
const char *yaml_text(const struct yaml *node, const char *fallback);
bool yaml_bool(const struct yaml *node, bool fallback);
uint64_t yaml_uint(const struct yaml *node, uint64_t max, uint64_t fallback);
/* Finite, and may be negative. */
double yaml_number(const struct yaml *node, double fallback);
/* The index of the scalar in `names` (ended by NULL). `what` says what it is, such as "language". */
int yaml_choice(const struct yaml *node, const char *what, const char *const *names, int fallback);
/* A list of texts, ended by NULL. `count` may be NULL. */
const char **yaml_texts(struct arena *arena, const struct yaml *list, size_t *count);
/* Checks a map's optional `format` key: if it is later than `supported`, that is the last error. */
void yaml_format(const struct yaml *map, unsigned supported);
