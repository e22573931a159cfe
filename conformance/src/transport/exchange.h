/* The trace of one call that a failure report shows: its first and last lines, each of bounded length.
 * Every function accepts a NULL exchange, and then does nothing. */
#pragma once

#include "transport/transport.h"

struct exchange;

/* Begins with a line that describes `step`. */
struct exchange *exchange_new(const struct endpoint *endpoint, const struct step *step);
/* Frees the exchange and returns its text. */
const char *exchange_finish(struct exchange *exchange, struct arena *arena);

void exchange_line(struct exchange *exchange, char mark, uint64_t at_ns, struct str text);
/* Adds ` label "text"` to the last line; nothing if text.ptr is NULL. */
void exchange_quote(struct exchange *exchange, const char *label, struct str text);
