#include "process/output_pipe.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/mem.h"

struct output_pipe {
    int fd;
    struct event *readable;
    output_pipe_reader *read;
    void *arg;
    bool at_end;
};

static ssize_t read_chunk(struct output_pipe *pipe)
{
    char bytes[OUTPUT_PIPE_MAX_CHUNK_BYTES];
    ssize_t len = read(pipe->fd, bytes, sizeof(bytes));

    if (len > 0)
        pipe->read(pipe->arg, (struct str){ bytes, (size_t)len });
    if (len == 0) {
        pipe->at_end = true;
        event_del(pipe->readable);
    }
    return len;
}

static void on_readable(UNUSED evutil_socket_t fd, UNUSED short what, void *pipe)
{
    read_chunk(pipe);
}

struct output_pipe *output_pipe_new(struct event_base *loop, output_pipe_reader *read, void *arg, int *writer)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *writer = ends[1];

    struct output_pipe *pipe = NEW(struct output_pipe);

    *pipe = (struct output_pipe){ .fd = ends[0], .read = read, .arg = arg };
    pipe->readable = must(event_new(loop, ends[0], EV_READ | EV_PERSIST, on_readable, pipe));
    output_pipe_enable(pipe, true);
    return pipe;
}

void output_pipe_free(struct output_pipe *pipe)
{
    if (!pipe)
        return;
    event_free(pipe->readable);
    close(pipe->fd);
    free(pipe);
}

void output_pipe_enable(struct output_pipe *pipe, bool enabled)
{
    if (enabled && !pipe->at_end)
        event_add(pipe->readable, NULL);
    else
        event_del(pipe->readable);
}

void output_pipe_drain(struct output_pipe *pipe)
{
    int held = 0;

    ioctl(pipe->fd, FIONREAD, &held);
    for (ssize_t len = 1; held > 0 && len > 0; held -= (int)len)
        len = read_chunk(pipe);
}
