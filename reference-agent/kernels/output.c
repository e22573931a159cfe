#include "kernels/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/mem.h"
#include "common/utf8.h"

/* Small writes gather for a moment, so that a line is one event and not one for each piece of it. The
 * end of a cell never waits for this. */
enum { GATHER_MS = 2, GATHER_ROUNDS_FOR_LINE = 10, SMALL_READ_BYTES = 1024 };
/* A pipe that half fills in that moment is widened, or the writer would wait for it. Not every pipe is,
 * since Linux limits what one user's hold together. */
enum { FLOOD_BYTES = 32 << 10, WIDE_PIPE_BYTES = 1 << 20 };

struct output {
    enum cell_event_kind kind;
    void (*deliver)(void *arg, const struct cell_event *event);
    void *arg;
    int fd;
    struct event *readable, *gathered;
    struct evbuffer *pending;
    enum output_mode mode;
    bool held, resting, ended, widened;
    int rounds;
};

static size_t pending_bytes(const struct output *output)
{
    return evbuffer_get_length(output->pending);
}

static void watch(struct output *output)
{
    bool full = output->mode == OUTPUT_KEEP && pending_bytes(output) >= EVENT_MAX_CHUNK_BYTES;

    if (output->held || output->resting || output->ended || full)
        event_del(output->readable);
    else
        event_add(output->readable, NULL);
}

static void deliver_text(struct output *output, struct str text)
{
    while (text.len > 0) {
        struct cell_event event = { .kind = output->kind,
                                    .unix_ns = clock_unix_ns(),
                                    .text = utf8_prefix(text, EVENT_MAX_CHUNK_BYTES) };

        output->deliver(output->arg, &event);
        text = (struct str){ text.ptr + event.text.len, text.len - event.text.len };
    }
}

/* Unless this is the `last` of the cell's output, a character that is cut short waits for its rest. */
static void deliver_pending(struct output *output, bool last)
{
    struct str text = buffer_str(output->pending);

    text.len = last ? text.len : utf8_complete(text);
    if (utf8_valid(text)) {
        deliver_text(output, text);
    } else {
        struct evbuffer *repaired = buffer_new();

        utf8_repair(repaired, text);
        deliver_text(output, buffer_str(repaired));
        evbuffer_free(repaired);
    }
    evbuffer_drain(output->pending, text.len);
    output->rounds = 0;
}

static size_t read_some(struct output *output, size_t max)
{
    struct evbuffer_iovec room;

    evbuffer_reserve_space(output->pending, (ev_ssize_t)max, &room, 1);

    ssize_t got = read(output->fd, room.iov_base, max);

    output->ended = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
    room.iov_len = got > 0 ? (size_t)got : 0;
    evbuffer_commit_space(output->pending, &room, output->mode != OUTPUT_DISCARD && got > 0);
    return room.iov_len;
}

/* Only as much as is there now, since background work may never stop writing. */
static void read_written(struct output *output)
{
    int waiting = 0;

    if (output->ended || ioctl(output->fd, FIONREAD, &waiting) != 0 || waiting <= 0)
        return;
    if (waiting >= FLOOD_BYTES && !output->widened) {
        output->widened = true;
        fcntl(output->fd, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
    }
    read_some(output, (size_t)waiting);
}

static void gather(struct output *output)
{
    struct timeval wait = clock_timeval(GATHER_MS);

    if (!evtimer_pending(output->gathered, NULL))
        evtimer_add(output->gathered, &wait);
}

static void on_gathered(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct output *output = arg;

    output->resting = false;
    if (output->mode == OUTPUT_DELIVER) {
        if (!output->held)
            read_written(output);

        struct str text = buffer_str(output->pending);

        if (text.len > 0 && text.ptr[text.len - 1] != '\n' && ++output->rounds < GATHER_ROUNDS_FOR_LINE)
            gather(output);
        else
            deliver_pending(output, false);
    }
    watch(output);
}

static void on_readable(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct output *output = arg;
    size_t lacking = EVENT_MAX_CHUNK_BYTES - pending_bytes(output) % EVENT_MAX_CHUNK_BYTES;

    /* Reading each small write as it comes would cost the writer a wake-up of this process for each. */
    output->resting = read_some(output, lacking) < (lacking < SMALL_READ_BYTES ? lacking : SMALL_READ_BYTES);
    if (output->mode == OUTPUT_DELIVER && pending_bytes(output) >= EVENT_MAX_CHUNK_BYTES)
        deliver_pending(output, false);
    gather(output);
    watch(output);
}

void output_flush(struct output *output)
{
    read_written(output);
    if (output->mode == OUTPUT_DELIVER)
        deliver_pending(output, false);
}

void output_add(struct output *output, struct str text)
{
    if (output->mode == OUTPUT_DISCARD)
        return;
    if (output->mode == OUTPUT_DELIVER && pending_bytes(output) + text.len >= EVENT_MAX_CHUNK_BYTES) {
        deliver_pending(output, false);
        deliver_text(output, text);
        return;
    }
    buffer_add(output->pending, text);
    gather(output);
}

void output_set_mode(struct output *output, enum output_mode mode)
{
    if (mode != OUTPUT_DELIVER)
        read_written(output);
    if (output->mode == OUTPUT_DELIVER)
        deliver_pending(output, true);
    if (mode == OUTPUT_DISCARD)
        evbuffer_drain(output->pending, pending_bytes(output));
    else if (pending_bytes(output) > 0)
        gather(output);
    output->mode = mode;
    watch(output);
}

void output_seal(struct output *output)
{
    read_written(output);
    output->ended = true;
    watch(output);
}

void output_hold(struct output *output, bool hold)
{
    output->held = hold;
    watch(output);
}

struct str output_kept(struct output *output)
{
    read_written(output);
    return buffer_str(output->pending);
}

struct output *output_new(struct event_base *loop, enum cell_event_kind kind, int *write_fd,
                          void (*deliver)(void *arg, const struct cell_event *event), void *arg)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;

    struct output *output = NEW(struct output);

    evutil_make_socket_nonblocking(ends[0]);
    *output = (struct output){
        .kind = kind,
        .deliver = deliver,
        .arg = arg,
        .fd = ends[0],
        .readable = must(event_new(loop, ends[0], EV_READ | EV_PERSIST, on_readable, output)),
        .gathered = must(evtimer_new(loop, on_gathered, output)),
        .pending = buffer_new(),
        .mode = OUTPUT_KEEP,
    };
    *write_fd = ends[1];
    watch(output);
    return output;
}

void output_free(struct output *output)
{
    if (!output)
        return;
    event_free(output->readable);
    event_free(output->gathered);
    evbuffer_free(output->pending);
    close(output->fd);
    free(output);
}
