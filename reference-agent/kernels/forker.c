#include "kernels/forker.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/log.h"
#include "common/mem.h"

struct forker {
    struct event_base *loop;
    struct process *process;
    int socket;
    bool gone;
};

static void on_exited(UNUSED void *arg, UNUSED const struct process_exit *end)
{
    log_line("the fork server has ended; kernels start cold while any of its own is left");
}

static void on_gone(void *arg)
{
    struct forker *forker = arg;

    forker->gone = true;
}

struct forker *forker_new(struct event_base *loop, struct process_spec server)
{
    static const struct process_callbacks callbacks = { .exited = on_exited, .gone = on_gone };
    struct forker *forker = NEW(struct forker);
    int ends[2];

    forker->loop = loop;
    forker->socket = -1;
    forker->gone = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0;
    if (forker->gone)
        return forker;
    forker->socket = ends[0];
    server.stdio[0] = ends[1];
    forker->process = process_start(loop, &server, &callbacks, forker);
    close(ends[1]);
    return forker;
}

void forker_free(struct forker *forker)
{
    if (!forker)
        return;
    process_free(forker->process);
    if (forker->socket >= 0)
        close(forker->socket);
    free(forker);
}

bool forker_alive(const struct forker *forker)
{
    return !forker->gone;
}

static bool send_request(int socket, const char *request, const int fds[3])
{
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(3 * sizeof(int))];
    } control = { .room = "" };
    struct iovec path = { (void *)request, strlen(request) };
    struct msghdr message = {
        .msg_iov = &path, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof(control)
    };

    control.header.cmsg_len = CMSG_LEN(3 * sizeof(int));
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), fds, 3 * sizeof(int));
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

struct process *forker_fork(struct forker *forker, const char *request, int stdout_fd, int stderr_fd,
                            const struct process_callbacks *callbacks, void *arg)
{
    int fds[3] = { -1, stdout_fd, stderr_fd };
    struct process *process = process_adopt(forker->loop, callbacks, arg, &fds[0]);

    if (fds[0] < 0)
        return process;

    bool sent = send_request(forker->socket, request, fds);

    close(fds[0]);
    if (sent)
        return process;
    process_free(process);
    return NULL;
}
