/* Reading and writing result.json and bench.json. */
#pragma once

#include "common/json.h"

#define RESULT_FILE "result.json"
#define BENCH_FILE "bench.json"

enum { BENCH_FORMAT = 1 };

/* What a folder holds. Either may be NULL. */
struct documents {
    json_t *result, *bench;
};

/* False, after a line on stderr, if the file is unsound; one that is absent gives NULL. A result's summary
 * and exit status are counted again from its cases. */
bool document_read_result(const char *dir, json_t **result);
bool document_read_bench(const char *dir, json_t **bench);
/* Both; it is also an error if the folder has neither. */
bool documents_read(const char *dir, struct documents *documents);
void documents_free(struct documents *documents);
/* Atomically. On failure errno says why. */
bool document_write(const char *dir, const char *name, const json_t *document);

/* A member as a C string; "" if it is no string. */
const char *text_at(const json_t *object, const char *key);
/* A member as a number; NAN if it is none. */
double number_at(const json_t *object, const char *key);
bool true_at(const json_t *object, const char *key);

/* The item of one of bench.json's lists that belongs to `target` and has the name and language of `like`. */
json_t *bench_find(const json_t *list, const char *target, const json_t *like);
