/* The events of one cell, kept for those who read them now and those who reattach.
 *
 *     oldest                                                    newest
 *       |-- kept for the slowest reader --|-- the last 4 MiB --|
 */
#pragma once

#include "core/service.h"

enum {
    REPLAY_KEPT_BYTES = 4 << 20,
    REPLAY_MAX_READERS = 8,
    /* A reader this far behind holds up the cell, or is cut off if that would not help. */
    REPLAY_LAG_BYTES = 64 << 20,
    REPLAY_MAX_LAG_BYTES = 256 << 20,
    REPLAY_STALL_MS = 2000,
};

struct replay;

/* Who wants to know what the readers do. */
struct replay_owner {
    uint64_t (*now_ms)(struct replay_owner *owner);
    /* A reader has left, or has caught up enough for replay_congested to change. */
    void (*changed)(struct replay_owner *owner, bool caller_hung_up);
};

struct replay *replay_new(struct replay_owner *owner);
/* It must have no readers. */
void replay_free(struct replay *replay);

/* Copies the event and gives it the next seq. */
void replay_add(struct replay *replay, const struct cell_event *event);
/* The stream of the call that sent the cell. */
struct stream *replay_read_as_caller(struct replay *replay);
struct stream *replay_read_from(struct replay *replay, uint64_t from_seq);
size_t replay_readers(const struct replay *replay);
/* Ends every reader's stream with a refusal, and returns their number. */
size_t replay_dismiss(struct replay *replay, enum refusal refusal);

/* Cuts off readers that are too far behind. Returns when to call it again, or UINT64_MAX. */
uint64_t replay_cut_laggards(struct replay *replay);
/* Whether all readers are far behind, so that the cell should wait for them. */
bool replay_congested(const struct replay *replay);
