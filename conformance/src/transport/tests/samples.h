/* Events as they travel, and a check that shows the exchange when it fails. */
#pragma once

#include <string.h>

#include "common/tests/check.h"
#include "transport/observation.h"

#define LINE_STARTED "{\"type\":\"number_of_executions\",\"execution_count\":3}\n"
#define LINE_STDOUT \
    "{\"type\":\"stdout\",\"text\":\"h\\u00e9\\n\",\"timestamp\":\"2027-01-02T00:00:00+00:00\"}\n"
#define LINE_END "{\"type\":\"end_of_execution\"}\n"

// clang-format off
/* started{exec-0123456789abcdef, 3} as seq 1; stdout{"hé\n", 1} as seq 2; end{3} as seq 3. */
#define MESSAGE_STARTED "\0\0\0\0\x1d" "\x32\x19\x0a\x15" "exec-0123456789abcdef" "\x10\x03\x40\x01"
#define MESSAGE_STDOUT "\0\0\0\0\x0c" "\x0a\x08\x0a\x04" "h\xc3\xa9\n" "\x10\x01\x40\x02"
#define MESSAGE_END "\0\0\0\0\x06" "\x2a\x02\x08\x03\x40\x03"
#define MESSAGE_KEEPALIVE "\0\0\0\0\x02" "\x3a\x00"
// clang-format on

/* Frees the observation. */
static inline void assert_ends(struct observation *seen, enum outcome outcome, const char *message)
{
    if (seen->outcome != outcome || !strstr(seen->message.ptr ? seen->message.ptr : "", message))
        fail_msg("wanted %s \"%s\", but:\n%s", outcome_name(outcome), message, seen->exchange);
    observation_free(seen);
}
