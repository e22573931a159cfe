/* bench.json as tables. */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>

/* A number to three digits, or "" for NAN. */
struct figure {
    char text[32];
};

struct figure figure_of(double value);

void timings_for_terminal(struct evbuffer *out, const json_t *bench);
void timings_for_markdown(struct evbuffer *out, const json_t *bench);
