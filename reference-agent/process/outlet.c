#include "process/outlet.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/mem.h"

struct outlet {
    int fd;
    struct event *readable;
    outlet_reader *read;
    void *arg;
    bool at_end;
};

static ssize_t read_chunk(struct outlet *outlet)
{
    char bytes[OUTLET_MAX_CHUNK_BYTES];
    ssize_t len = read(outlet->fd, bytes, sizeof(bytes));

    if (len > 0)
        outlet->read(outlet->arg, (struct str){ bytes, (size_t)len });
    if (len == 0) {
        outlet->at_end = true;
        event_del(outlet->readable);
    }
    return len;
}

static void on_readable(UNUSED evutil_socket_t fd, UNUSED short what, void *outlet)
{
    read_chunk(outlet);
}

struct outlet *outlet_new(struct event_base *loop, outlet_reader *read, void *arg, int *writer)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *writer = ends[1];

    struct outlet *outlet = NEW(struct outlet);

    *outlet = (struct outlet){ .fd = ends[0], .read = read, .arg = arg };
    outlet->readable = must(event_new(loop, ends[0], EV_READ | EV_PERSIST, on_readable, outlet));
    outlet_enable(outlet, true);
    return outlet;
}

void outlet_free(struct outlet *outlet)
{
    if (!outlet)
        return;
    event_free(outlet->readable);
    close(outlet->fd);
    free(outlet);
}

void outlet_enable(struct outlet *outlet, bool enabled)
{
    if (enabled && !outlet->at_end)
        event_add(outlet->readable, NULL);
    else
        event_del(outlet->readable);
}

void outlet_drain(struct outlet *outlet)
{
    int held = 0;

    ioctl(outlet->fd, FIONREAD, &held);
    for (ssize_t len = 1; held > 0 && len > 0; held -= (int)len)
        len = read_chunk(outlet);
}
