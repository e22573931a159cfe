#include "transport/observation.h"

#define X(id, name) name,
static const char *const operation_names[] = { OPERATIONS(X) };
static const char *const outcome_names[] = { OUTCOMES(X) };
static const char *const anomaly_names[] = { ANOMALIES(X) };
#undef X

void observation_free(struct observation *observation)
{
    if (!observation)
        return;
    json_decref(observation->results);
    json_decref(observation->reply);
    json_decref(observation->headers);
    arena_free(observation->arena);
}

const char *operation_name(enum operation op)
{
    return operation_names[op];
}

bool operation_streams(enum operation op)
{
    return op == OP_RUN || op == OP_REATTACH || op == OP_COMMAND;
}

const char *outcome_name(enum outcome outcome)
{
    return outcome_names[outcome];
}

bool outcome_parse(struct str name, enum outcome *outcome)
{
    for (size_t i = 0; i < COUNT(outcome_names); i++) {
        if (str_is(name, outcome_names[i])) {
            *outcome = (enum outcome)i;
            return true;
        }
    }
    return false;
}

bool outcome_is_refusal(enum outcome outcome)
{
    return outcome >= OUTCOME_INVALID_ARGUMENT && outcome <= OUTCOME_INTERNAL;
}

const char *anomaly_name(enum anomaly anomaly)
{
    return anomaly_names[anomaly];
}

const char *seen_kind_name(enum seen_kind kind)
{
    static const char *const names[] = {
        [SEEN_STARTED] = "started",     [SEEN_STDOUT] = "stdout", [SEEN_STDERR] = "stderr",
        [SEEN_RESULT] = "result",       [SEEN_ERROR] = "error",   [SEEN_END] = "end",
        [SEEN_KEEPALIVE] = "keepalive",
    };

    return names[kind];
}
