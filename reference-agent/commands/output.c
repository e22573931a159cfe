#include "commands/output.h"

#include <string.h>
#include <sys/queue.h>

#include "common/mem.h"

enum {
    MAX_STREAMS = 8,
    REPLAY_BYTES = 1024 * 1024,
    /* Well within the replay, so that a reader which loses its stream can always pick it up again. */
    PACE_BYTES = 256 * 1024,
    MAX_LAG_BYTES = 64 * 1024 * 1024,
};

struct chunk {
    struct chunk *next;
    enum command_event_kind kind;
    uint64_t seq, offset;
    size_t len;
    char bytes[];
};

struct command_output {
    void (*moved)(void *owner); /* NULL once released */
    void *owner;
    struct chunk *first, *last;
    uint64_t seq, bytes;          /* all that was ever appended */
    struct command_event opening; /* STARTED or REFUSED */
    struct command_event closing;
    bool opened, closed;
    LIST_HEAD(, command_stream) streams;
};

struct command_stream {
    LIST_ENTRY(command_stream) link;
    struct command_output *output;
    void (*wake)(void *reader);
    void *reader;
    const struct chunk *next; /* NULL if it has caught up */
    struct command_event event;
    enum command_end why_cut;
    bool opened, cut, done;
};

static bool is_live(const struct command_stream *stream)
{
    return !stream->cut && !stream->done;
}

static uint64_t lag(const struct command_stream *stream)
{
    return stream->next ? stream->output->bytes - stream->next->offset : 0;
}

static void wake_all(const struct command_output *output)
{
    struct command_stream *stream;

    LIST_FOREACH(stream, &output->streams, link) {
        if (!stream->done && stream->wake)
            stream->wake(stream->reader);
    }
}

static void cut(struct command_stream *stream, enum command_end why)
{
    stream->cut = true;
    stream->why_cut = why;
    stream->next = NULL;
}

static void drop_first(struct command_output *output)
{
    struct chunk *chunk = output->first;

    output->first = chunk->next;
    free(chunk);
}

static void free_if_unused(struct command_output *output)
{
    if (output->moved || !LIST_EMPTY(&output->streams))
        return;
    while (output->first)
        drop_first(output);
    free(output);
}

struct command_output *command_output_new(void (*moved)(void *owner), void *owner)
{
    struct command_output *output = NEW(struct command_output);

    output->moved = moved;
    output->owner = owner;
    return output;
}

void command_output_release(struct command_output *output)
{
    if (!output->opened)
        command_output_refuse(output, (struct command_refusal){ KIND_UNAVAILABLE, "terminating" });
    else if (!output->closed)
        command_output_end(output, (struct command_event){ .kind = COMMAND_END, .end = COMMAND_TERMINATING });
    output->moved = NULL;
    free_if_unused(output);
}

void command_output_refuse(struct command_output *output, struct command_refusal refusal)
{
    output->opening = (struct command_event){ .kind = COMMAND_REFUSED, .refusal = refusal };
    output->opened = output->closed = true;
    wake_all(output);
}

void command_output_start(struct command_output *output, pid_t pid)
{
    output->opening = (struct command_event){ .kind = COMMAND_STARTED, .pid = pid };
    output->opened = true;
    wake_all(output);
}

void command_output_append(struct command_output *output, enum command_event_kind kind, struct str bytes)
{
    struct chunk *chunk = xmalloc(sizeof(*chunk) + bytes.len);
    struct command_stream *stream;
    uint64_t keep = REPLAY_BYTES;

    *chunk = (struct chunk){ .kind = kind, .seq = ++output->seq, .offset = output->bytes, .len = bytes.len };
    memcpy(chunk->bytes, bytes.ptr, bytes.len);
    *(output->last ? &output->last->next : &output->first) = chunk;
    output->last = chunk;
    output->bytes += bytes.len;

    LIST_FOREACH(stream, &output->streams, link) {
        if (is_live(stream) && !stream->next)
            stream->next = chunk;
        if (lag(stream) > MAX_LAG_BYTES)
            cut(stream, COMMAND_TRUNCATED);
        if (lag(stream) > keep)
            keep = lag(stream);
    }
    while (output->first != chunk && output->bytes - output->first->next->offset >= keep)
        drop_first(output);
    wake_all(output);
}

void command_output_end(struct command_output *output, struct command_event end)
{
    output->closing = end;
    output->closed = true;
    wake_all(output);
}

bool command_output_has_room(const struct command_output *output)
{
    const struct command_stream *stream;
    bool any = false;

    LIST_FOREACH(stream, &output->streams, link) {
        if (is_live(stream) && lag(stream) < PACE_BYTES)
            return true;
        any |= is_live(stream);
    }
    return !any;
}

size_t command_output_cut(struct command_output *output, enum command_end why)
{
    struct command_stream *stream;
    size_t count = 0;

    LIST_FOREACH(stream, &output->streams, link) {
        if (is_live(stream)) {
            cut(stream, why);
            count++;
        }
    }
    wake_all(output);
    return count;
}

static struct command_stream *add_stream(struct command_output *output)
{
    struct command_stream *stream = NEW(struct command_stream);

    stream->output = output;
    LIST_INSERT_HEAD(&output->streams, stream, link);
    return stream;
}

struct command_stream *command_stream_refused(struct command_refusal refusal)
{
    struct command_output *output = command_output_new(NULL, NULL);

    command_output_refuse(output, refusal);
    return add_stream(output);
}

struct command_stream *command_output_open(struct command_output *output, uint64_t from_seq,
                                           void (*wake)(void *reader), void *reader)
{
    struct command_stream *stream;
    size_t live = 0;

    LIST_FOREACH(stream, &output->streams, link)
        live += is_live(stream);
    if (live >= MAX_STREAMS)
        return command_stream_refused(
            (struct command_refusal){ KIND_RESOURCE_EXHAUSTED, "process already has 8 subscribers" });
    if (from_seq > output->seq + 1 || (from_seq > 0 && output->first && from_seq < output->first->seq))
        return command_stream_refused(
            (struct command_refusal){ KIND_OUT_OF_RANGE, refusal_message(REFUSED_SEQ_OUT_OF_RANGE) });

    stream = add_stream(output);
    stream->wake = wake;
    stream->reader = reader;
    stream->next = from_seq > 0 ? output->first : NULL;
    while (stream->next && stream->next->seq < from_seq)
        stream->next = stream->next->next;
    return stream;
}

const struct command_event *command_stream_next(struct command_stream *stream)
{
    struct command_output *output = stream->output;
    const struct chunk *chunk = stream->next;

    if (stream->done || !output->opened)
        return NULL;
    if (!stream->opened) {
        stream->opened = true;
        stream->event = output->opening;
    } else if (stream->cut) {
        stream->event = (struct command_event){ .kind = COMMAND_END, .end = stream->why_cut };
    } else if (chunk) {
        stream->next = chunk->next;
        stream->event = (struct command_event){ .kind = chunk->kind,
                                                .bytes = { chunk->bytes, chunk->len },
                                                .seq = chunk->seq };
        if (output->moved)
            output->moved(output->owner);
    } else if (output->closed) {
        stream->event = output->closing;
    } else {
        return NULL;
    }
    stream->done = stream->event.kind == COMMAND_END || stream->event.kind == COMMAND_REFUSED;
    return &stream->event;
}

void command_stream_close(struct command_stream *stream)
{
    struct command_output *output = stream->output;

    LIST_REMOVE(stream, link);
    free(stream);
    if (output->moved)
        output->moved(output->owner);
    free_if_unused(output);
}
