/* The one way to build an observation. An implementation of transport_ops decodes what arrives and
 * tells the recorder, which joins output, notes anomalies, keeps time and limits, reports progress, and
 * says when to stall or hang up:
 *
 *     send the request; recorder_sent(r);
 *     while (!finished && recorder_wait(r, &pollfd))
 *         read, then recorder_started(), recorder_output(), ... recorder_end();
 *     if (finished) recorder_closed(r); else hang up;
 */
#pragma once

#include <poll.h>

#include "transport/transport.h"

struct recorder;

/* For transport_call() and tests. All three arguments must outlive the recorder. */
struct recorder *recorder_new(const struct endpoint *endpoint, const struct step *step,
                              const struct call *call);
/* Frees the recorder. */
struct observation *recorder_finish(struct recorder *recorder);

/* Waits for `watched`. False if the call is over first: cancelled, hung up, past its deadline, or
 * stopped. During a stall nothing counts as ready. */
bool recorder_wait(struct recorder *recorder, struct pollfd *watched);
/* For a loop that waits by itself. False once the call is over; a stall passes inside. Otherwise the
 * caller may wait for `wait_ms` or until `cancel_fd` is readable, and then asks again. */
bool recorder_may_wait(struct recorder *recorder, int *wait_ms, int *cancel_fd);
/* Whether anything depends on when the call reaches its points of progress. */
bool recorder_watched(const struct recorder *recorder);
/* Makes the client keep the step's timeout: it hangs up then, and the outcome is timed_out. */
void recorder_keep_timeout(struct recorder *recorder);

/* Events of a cell or command. Text is copied. */
void recorder_sent(struct recorder *recorder);
/* Passes every point up to `progress`. The events do so by themselves. */
void recorder_progress(struct recorder *recorder, enum progress progress);
/* The number of the event that is told next. Dialects without numbers never call it. */
void recorder_seq(struct recorder *recorder, uint64_t seq);
void recorder_started(struct recorder *recorder, struct str execution_id, uint64_t count);
void recorder_output(struct recorder *recorder, enum seen_kind stream, struct str text);
/* Takes over `result`, an object as in observation.results that took about `bytes` to send. */
void recorder_result(struct recorder *recorder, json_t *result, size_t bytes);
/* An agent's own error names, such as ExecutionTimeout, give their outcomes; others give `error`. */
void recorder_error(struct recorder *recorder, struct str name, struct str value, struct str traceback);
void recorder_keepalive(struct recorder *recorder);
/* An event of a type that the contract does not have. */
void recorder_unknown(struct recorder *recorder);
void recorder_end(struct recorder *recorder, uint64_t count);
/* A command's `end`. */
void recorder_exit(struct recorder *recorder, int64_t exit_code);

/* Takes over `reply`; see observation.reply. Its "id", if any, becomes observation.id. */
void recorder_reply(struct recorder *recorder, json_t *reply);
void recorder_status(struct recorder *recorder, int status);
void recorder_header(struct recorder *recorder, struct str name, struct str value);

/* The answer is complete, and was no refusal. */
void recorder_closed(struct recorder *recorder);
/* The call is over with this outcome, whatever the events said. The first such call counts. */
void recorder_stop(struct recorder *recorder, enum outcome outcome, const char *format, ...) PRINTF(3, 4);
bool recorder_stopped(const struct recorder *recorder);
/* As things stand. */
enum outcome recorder_outcome(const struct recorder *recorder);
/* For a call that was timed elsewhere: takes the place of the recorder's own measure. */
void recorder_elapsed(struct recorder *recorder, uint64_t elapsed_ns);
/* Counts values that parsing will allocate. False, with the call stopped, past LIMIT_VALUES. */
bool recorder_afford(struct recorder *recorder, size_t values);

void recorder_anomaly(struct recorder *recorder, enum anomaly anomaly, const char *format, ...) PRINTF(3, 4);
/* Adds a line to the exchange; `mark` is '>', '<' or '*'. The step and the events are there already. */
void recorder_note(struct recorder *recorder, char mark, const char *format, ...) PRINTF(3, 4);
