/* A call's clock: progress, deadlines, stalls and hang-ups. */
#include <inttypes.h>
#include <limits.h>

#include "common/clock.h"
#include "transport/recorder_state.h"

enum { DEFAULT_DEADLINE_MS = 60000, NS_PER_MS = 1000000, MOST_PATIENCE = 5 };

uint64_t recorder_now_ns(const struct recorder *recorder)
{
    return clock_monotonic_ns() - recorder->start_ns;
}

static uint64_t later(uint64_t from_ns, uint64_t ms)
{
    return ms > (UINT64_MAX - from_ns) / NS_PER_MS ? UINT64_MAX : from_ns + ms * NS_PER_MS;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

void recorder_start_clock(struct recorder *recorder)
{
    uint64_t deadline_ms = recorder->call->deadline_ms;

    recorder->deadline_ns = later(0, deadline_ms ? deadline_ms : DEFAULT_DEADLINE_MS);
    recorder->timeout_ns = recorder->hang_up_ns = recorder->assumed_start_ns = UINT64_MAX;
    recorder->start_ns = clock_monotonic_ns();
}

void recorder_keep_timeout(struct recorder *recorder)
{
    if (recorder->step->timeout_ms)
        recorder->timeout_ns = later(0, recorder->step->timeout_ms);
}

bool recorder_watched(const struct recorder *recorder)
{
    return recorder->call->on_progress || recorder->step->hang_up_at || recorder->step->stall_at;
}

void recorder_progress(struct recorder *recorder, enum progress progress)
{
    const struct step *step = recorder->step;

    while (recorder->progress < progress) {
        enum progress point = ++recorder->progress;
        uint64_t now_ns = recorder_now_ns(recorder);

        if (point == PROGRESS_SENT && recorder->call->start_assumed_ms)
            recorder->assumed_start_ns = later(now_ns, recorder->call->start_assumed_ms);
        if (point == PROGRESS_STARTED) {
            recorder->seen->started_ns = now_ns;
            recorder->assumed_start_ns = UINT64_MAX;
        }
        if (point == PROGRESS_OUTPUT)
            recorder->seen->output_ns = now_ns;
        if (point == step->hang_up_at)
            recorder->hang_up_ns = later(now_ns, step->hang_up_ms);
        if (point == step->stall_at) {
            recorder->stall_end_ns = step->stall_ms ? later(now_ns, step->stall_ms) : UINT64_MAX;
            recorder_note(recorder, '*', "stopped reading");
        }
        if (recorder->call->on_progress)
            recorder->call->on_progress(recorder->call->arg, point, recorder->seen->id.ptr);
    }
}

void recorder_heard_output(struct recorder *recorder)
{
    uint64_t deadline_ms = recorder->call->deadline_ms;

    if (recorder->call->patient && deadline_ms)
        recorder->deadline_ns =
            earlier(later(recorder_now_ns(recorder), deadline_ms), later(0, MOST_PATIENCE * deadline_ms));
    recorder_progress(recorder, PROGRESS_OUTPUT);
}

void recorder_sent(struct recorder *recorder)
{
    recorder_progress(recorder, PROGRESS_SENT);
}

static void stop_if_due(struct recorder *recorder, uint64_t now_ns)
{
    if (latch_is_set(recorder->call->cancel) || now_ns >= recorder->hang_up_ns)
        recorder_stop(recorder, OUTCOME_CANCELLED, "the client hung up");
    else if (now_ns >= recorder->timeout_ns)
        recorder_stop(recorder, OUTCOME_TIMED_OUT, "the client hung up at its timeout of %" PRIu64 " ms",
                      recorder->step->timeout_ms);
    else if (now_ns >= recorder->deadline_ns)
        recorder_stop(recorder, OUTCOME_NO_ANSWER, "%s after %" PRIu64 " ms",
                      recorder->ended ? "the stream had its last event but was still open"
                                      : "the call had not ended",
                      recorder->deadline_ns / NS_PER_MS);
}

static int ms_between(uint64_t now_ns, uint64_t then_ns)
{
    return then_ns <= now_ns ? 0 : (int)earlier((then_ns - now_ns - 1) / NS_PER_MS + 1, INT_MAX);
}

bool recorder_may_wait(struct recorder *recorder, int *wait_ms, int *cancel_fd)
{
    const struct call *call = recorder->call;

    for (;;) {
        if (recorder_now_ns(recorder) >= recorder->assumed_start_ns)
            recorder_progress(recorder, PROGRESS_STARTED);

        uint64_t now_ns = recorder_now_ns(recorder);
        uint64_t due_ns = earlier(earlier(recorder->deadline_ns, recorder->timeout_ns),
                                  earlier(recorder->hang_up_ns, recorder->assumed_start_ns));

        stop_if_due(recorder, now_ns);
        if (recorder->stopped)
            return false;
        if (now_ns >= recorder->stall_end_ns || latch_is_set(call->resume)) {
            *wait_ms = ms_between(now_ns, due_ns);
            *cancel_fd = latch_fd(call->cancel);
            return true;
        }

        struct pollfd latches[] = { { .fd = latch_fd(call->cancel), .events = POLLIN },
                                    { .fd = latch_fd(call->resume), .events = POLLIN } };

        poll(latches, COUNT(latches), ms_between(now_ns, earlier(due_ns, recorder->stall_end_ns)));
    }
}

bool recorder_wait(struct recorder *recorder, struct pollfd *watched)
{
    struct pollfd fds[] = { *watched, { .events = POLLIN } };
    int wait_ms;

    while (recorder_may_wait(recorder, &wait_ms, &fds[1].fd)) {
        if (poll(fds, COUNT(fds), wait_ms) > 0 && !fds[1].revents) {
            watched->revents = fds[0].revents;
            return true;
        }
    }
    return false;
}
