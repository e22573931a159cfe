#include "core/replay.h"

#include <sys/queue.h>

#include "common/mem.h"

struct entry {
    struct entry *next;
    struct cell_event *event;
    uint64_t offset; /* the bytes of all earlier entries */
};

struct reader {
    struct stream stream;
    LIST_ENTRY(reader) link;
    struct replay *replay; /* NULL once it has been sent away */
    struct entry *unread;  /* NULL if it has caught up */
    uint64_t moved_ms;
    bool is_caller;
    /* What it gets after being sent away. */
    struct cell_event parting[2];
    size_t parting_count, parting_taken;
};

struct replay {
    struct replay_owner *owner;
    struct entry *oldest, *newest;
    uint64_t next_seq, bytes;
    bool ended;
    bool awaits_reader; /* its readers were dismissed, and will want all that they missed */
    LIST_HEAD(, reader) readers;
};

struct replay *replay_new(struct replay_owner *owner)
{
    struct replay *replay = NEW(struct replay);

    replay->owner = owner;
    replay->next_seq = 1;
    return replay;
}

static void drop_oldest(struct replay *replay)
{
    struct entry *entry = replay->oldest;

    replay->oldest = entry->next;
    free(entry->event);
    free(entry);
}

void replay_free(struct replay *replay)
{
    while (replay->oldest)
        drop_oldest(replay);
    free(replay);
}

static uint64_t lag(const struct reader *reader)
{
    return reader->unread ? reader->replay->bytes - reader->unread->offset : 0;
}

static void trim(struct replay *replay)
{
    uint64_t keep = replay->awaits_reader ? REPLAY_LAG_BYTES : REPLAY_KEPT_BYTES;
    struct reader *reader;

    LIST_FOREACH(reader, &replay->readers, link)
        keep = lag(reader) > keep ? lag(reader) : keep;
    while (replay->oldest != replay->newest && replay->bytes - replay->oldest->offset > keep)
        drop_oldest(replay);
}

static void wake(struct reader *reader)
{
    if (reader->stream.wake)
        reader->stream.wake(reader->stream.reader);
}

void replay_add(struct replay *replay, const struct cell_event *event)
{
    struct entry *entry = NEW(struct entry);
    struct reader *reader;
    size_t size;

    entry->event = cell_event_copy(event, &size);
    entry->event->seq = replay->next_seq++;
    entry->offset = replay->bytes;
    replay->bytes += sizeof(*entry) + size;
    replay->ended = event->kind == EVENT_END;
    *(replay->newest ? &replay->newest->next : &replay->oldest) = entry;
    replay->newest = entry;
    LIST_FOREACH(reader, &replay->readers, link) {
        if (!reader->unread) {
            reader->unread = entry;
            reader->moved_ms = replay->owner->now_ms(replay->owner);
            wake(reader);
        }
    }
    trim(replay);
}

static const struct cell_event *reader_next(struct stream *stream)
{
    struct reader *reader = CONTAINER_OF(stream, struct reader, stream);
    struct replay *replay = reader->replay;
    struct entry *entry = reader->unread;

    if (!replay)
        return reader->parting_taken < reader->parting_count ? &reader->parting[reader->parting_taken++]
                                                             : NULL;
    trim(replay);
    if (!entry)
        return NULL;

    bool lagged = lag(reader) > REPLAY_LAG_BYTES;

    reader->unread = entry->next;
    reader->moved_ms = replay->owner->now_ms(replay->owner);
    if (lagged && lag(reader) <= REPLAY_LAG_BYTES)
        replay->owner->changed(replay->owner, false);
    return entry->event;
}

static void reader_close(struct stream *stream, bool hang_up)
{
    struct reader *reader = CONTAINER_OF(stream, struct reader, stream);
    struct replay *replay = reader->replay;

    if (replay) {
        LIST_REMOVE(reader, link);
        trim(replay);
        replay->owner->changed(replay->owner, hang_up && reader->is_caller && !replay->ended);
    }
    free(reader);
}

static struct reader *reader_new(void)
{
    struct reader *reader = NEW(struct reader);

    reader->stream = (struct stream){ .next = reader_next, .close = reader_close };
    return reader;
}

static void part_with(struct reader *reader, struct cell_event event)
{
    reader->parting[reader->parting_count++] = event;
}

struct stream *stream_refused(enum refusal refusal)
{
    struct reader *reader = reader_new();

    part_with(reader, (struct cell_event){ .kind = EVENT_REFUSED, .refusal = refusal });
    return &reader->stream;
}

static struct reader *join(struct replay *replay, uint64_t from_seq)
{
    struct reader *reader = reader_new();

    reader->replay = replay;
    reader->moved_ms = replay->owner->now_ms(replay->owner);
    reader->unread = replay->oldest;
    while (reader->unread && reader->unread->event->seq < from_seq)
        reader->unread = reader->unread->next;
    LIST_INSERT_HEAD(&replay->readers, reader, link);
    replay->awaits_reader = false;
    return reader;
}

struct stream *replay_read_as_caller(struct replay *replay)
{
    struct reader *reader = join(replay, 1);

    reader->is_caller = true;
    return &reader->stream;
}

struct stream *replay_read_from(struct replay *replay, uint64_t from_seq)
{
    if (from_seq == 0)
        from_seq = replay->next_seq;
    if (from_seq > replay->next_seq || (replay->oldest && from_seq < replay->oldest->event->seq))
        return stream_refused(REFUSED_SEQ_OUT_OF_RANGE);
    if (replay_readers(replay) == REPLAY_MAX_READERS)
        return stream_refused(REFUSED_TOO_MANY_SUBSCRIBERS);
    /* Every stream closes with END, even one that joins after it. */
    if (replay->ended && from_seq == replay->next_seq)
        from_seq--;
    return &join(replay, from_seq)->stream;
}

size_t replay_readers(const struct replay *replay)
{
    const struct reader *reader;
    size_t count = 0;

    LIST_FOREACH(reader, &replay->readers, link)
        count++;
    return count;
}

static void send_away(struct reader *reader)
{
    LIST_REMOVE(reader, link);
    reader->replay = NULL;
    wake(reader);
}

size_t replay_dismiss(struct replay *replay, enum refusal refusal)
{
    size_t count = 0;

    for (struct reader *reader; (reader = LIST_FIRST(&replay->readers)); count++) {
        if (reader->unread || !replay->ended)
            part_with(reader, (struct cell_event){ .kind = EVENT_REFUSED, .refusal = refusal });
        send_away(reader);
        replay->awaits_reader = true;
    }
    return count;
}

bool replay_congested(const struct replay *replay)
{
    const struct reader *reader;

    LIST_FOREACH(reader, &replay->readers, link) {
        if (lag(reader) <= REPLAY_LAG_BYTES)
            return false;
    }
    return !LIST_EMPTY(&replay->readers);
}

/* The parting events are not the cell's, so they take no seq, and the reader can tell where it stopped. */
static void cut_off(struct reader *reader)
{
    part_with(reader,
              cell_event_error(CAUSE_OUTPUT_TRUNCATED, "this stream fell more than 64 MiB behind the cell"));
    part_with(reader, (struct cell_event){ .kind = EVENT_END });
    send_away(reader);
}

uint64_t replay_cut_laggards(struct replay *replay)
{
    /* Waiting for a laggard is fair only while that keeps nobody else waiting. */
    bool may_wait = replay->ended || replay_congested(replay);
    uint64_t again_ms = UINT64_MAX;

    for (struct reader *reader = LIST_FIRST(&replay->readers), *next; reader; reader = next) {
        uint64_t stalled_ms = reader->moved_ms + REPLAY_STALL_MS;

        next = LIST_NEXT(reader, link);
        if (lag(reader) <= REPLAY_LAG_BYTES)
            continue;
        if (!may_wait || lag(reader) > REPLAY_MAX_LAG_BYTES ||
            replay->owner->now_ms(replay->owner) >= stalled_ms)
            cut_off(reader);
        else if (stalled_ms < again_ms)
            again_ms = stalled_ms;
    }
    return again_ms;
}
