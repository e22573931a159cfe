/* matrix.json, and the pages that are made from it.
 *
 *   format   1
 *   tool     the version of cellcheck
 *   calls    [{id, title, source}]: the cases that are the table's columns
 *   agents   [{name, title, rows: [{driver, sdk, version, cells: {CALL: {state, detail}}}]}]
 */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>

#include "common/str.h"

/* The state's key in JSON, its words for people, and the verdict whose colour it has on the page. */
#define STATES(X) \
    X(WORKS, "works", "works", "passed") \
    X(REFUSED, "refused_clearly", "refused clearly", "warned") \
    X(WRONG, "silently_wrong", "silently wrong", "failed") \
    X(BROKE, "broke", "broke", "failed") \
    X(NO_CALL, "no_such_call", "no such call", "not_applicable") \
    X(NOT_MEASURED, "not_measured", "not measured", "not_measured")

enum state {
#define X(id, key, words, verdict) STATE_##id,
    STATES(X)
#undef X
};

struct state_names {
    const char *key, *words, *verdict;
};

extern const struct state_names state_names[];

/* The cell for an item of result.json's `cases`. */
json_t *cell_from_case(const json_t *entry);
/* A cell that is missing counts as not measured. */
enum state cell_state(const json_t *found);

void table_markdown(struct evbuffer *out, const json_t *matrix);
void table_html(struct evbuffer *out, const json_t *matrix);
