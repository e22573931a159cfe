/* The reports. Each is made from lists of result.json and bench.json documents, one for each target. */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>

struct report {
    json_t *results, *benches;
};

void format_junit(struct evbuffer *out, const struct report *report);
void format_tap(struct evbuffer *out, const struct report *report);
void format_markdown(struct evbuffer *out, const struct report *report);
void format_html(struct evbuffer *out, const struct report *report);
