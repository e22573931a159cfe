/* bench.json as tables. */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>

/* The contention of an idle machine stays below this. */
#define NOTABLE_CONTENTION 1.2

/* A number to three digits, or "" for NAN. */
struct figure {
    char text[32];
};

struct figure figure_of(double value);

void timings_for_terminal(struct evbuffer *out, const json_t *bench);
void timings_for_markdown(struct evbuffer *out, const json_t *bench);
