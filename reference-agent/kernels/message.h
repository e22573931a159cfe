/* From the content of a Jupyter message to a cell's event. */
#pragma once

#include "common/arena.h"
#include "core/event.h"

enum { RESULT_MAX_VALUE_BYTES = 8 << 20, RESULT_MAX_BYTES = 12 << 20, RESULT_MAX_VALUES = 256 };
/* For each of an error's name, value and traceback. */
enum { ERROR_MAX_PART_BYTES = 4 << 20 };

/* False if the message gives no event. `content` has passed scan_check. The event borrows from it and
 * from the arena, and its output is not yet cut into chunks. An execute_reply gives an event only if it
 * reports a failure. With `strip_ansi`, text/plain results lose their escape sequences, as tracebacks
 * always do. */
bool message_to_event(struct arena *arena, const char *type, struct str content, bool strip_ansi,
                      struct cell_event *event);
