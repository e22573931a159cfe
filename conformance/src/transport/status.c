#include "transport/status.h"

#include <limits.h>

#include "common/json.h"
#include "transport/untrusted.h"

enum { MAX_HTTP_STATUSES = 6 };

static const struct {
    enum outcome outcome;
    int grpc, http[MAX_HTTP_STATUSES];
} refusals[] = {
    { OUTCOME_INVALID_ARGUMENT, 3, { 400, 405, 413, 415, 422, 431 } },
    { OUTCOME_DEADLINE_EXCEEDED, 4, { 408, 504 } },
    { OUTCOME_NOT_FOUND, 5, { 404 } },
    { OUTCOME_PERMISSION_DENIED, 7, { 403, 421 } },
    { OUTCOME_RESOURCE_EXHAUSTED, 8, { 429 } },
    { OUTCOME_FAILED_PRECONDITION, 9, { 412 } },
    { OUTCOME_ABORTED, 10, { 409 } },
    { OUTCOME_OUT_OF_RANGE, 11, { 416 } },
    { OUTCOME_UNIMPLEMENTED, 12, { 501 } },
    { OUTCOME_UNAVAILABLE, 14, { 503 } },
    { OUTCOME_UNAUTHENTICATED, 16, { 401 } },
    { OUTCOME_BAD_GATEWAY, INT_MIN, { 502 } },
};

enum outcome outcome_of_status(enum dialect dialect, int status)
{
    for (size_t i = 0; i < COUNT(refusals); i++) {
        if (dialect == DIALECT_GRPC && refusals[i].grpc == status)
            return refusals[i].outcome;
        for (size_t j = 0; dialect == DIALECT_HTTP && j < MAX_HTTP_STATUSES && refusals[i].http[j]; j++)
            if (refusals[i].http[j] == status)
                return refusals[i].outcome;
    }
    return OUTCOME_INTERNAL;
}

/* E2B's messages are plain text, CubeSandbox's are {detail}, and envd's are {message}. */
void status_refuse_http(struct recorder *recorder, int status, struct str body)
{
    json_t *json = untrusted_json(recorder, body);
    struct str message = json_get_str(json, "detail");

    if (message.len == 0)
        message = json_get_str(json, "message");
    if (message.len == 0)
        message = str_trim(body);
    recorder_stop(recorder, outcome_of_status(DIALECT_HTTP, status), "%.*s", (int)message.len, message.ptr);
    json_decref(json);
}

void status_take_http(struct recorder *recorder, int status, struct str body)
{
    recorder_reply(recorder, untrusted_json(recorder, body));
    if (status / 100 == 2)
        recorder_closed(recorder);
    else
        status_refuse_http(recorder, status, body);
}
