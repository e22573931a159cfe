#include "commands/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/queue.h>
#include <unistd.h>

#include "common/mem.h"

enum { MAX_WAITING_BYTES = 16 * 1024 * 1024 };

struct piece {
    STAILQ_ENTRY(piece) link;
    char *bytes; /* NULL stands for the end of the input */
    size_t len, written;
    command_answer *answer;
    void *caller;
};

struct command_input {
    int fd; /* -1 once closed */
    struct event *writable;
    STAILQ_HEAD(, piece) waiting;
    size_t waiting_bytes;
};

static const struct command_refusal accepted = { KIND_NONE, "" };
static const struct command_refusal closed = { KIND_FAILED_PRECONDITION, "the command's stdin is closed" };

static void answer_first(struct command_input *input, struct command_refusal refusal)
{
    struct piece *piece = STAILQ_FIRST(&input->waiting);

    STAILQ_REMOVE_HEAD(&input->waiting, link);
    input->waiting_bytes -= sizeof(*piece) + piece->len;
    piece->answer(piece->caller, refusal);
    free(piece->bytes);
    free(piece);
}

static void close_pipe(struct command_input *input)
{
    event_del(input->writable);
    if (input->fd >= 0)
        close(input->fd);
    input->fd = -1;
    while (!STAILQ_EMPTY(&input->waiting))
        answer_first(input, STAILQ_FIRST(&input->waiting)->bytes ? closed : accepted);
}

static void write_waiting(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct command_input *input = arg;

    for (struct piece *piece; (piece = STAILQ_FIRST(&input->waiting));) {
        ssize_t written =
            piece->bytes ? write(input->fd, piece->bytes + piece->written, piece->len - piece->written) : -1;

        if (written < 0 && (!piece->bytes || errno != EAGAIN)) {
            close_pipe(input);
        } else if (written < 0 || (piece->written += (size_t)written) < piece->len) {
            event_add(input->writable, NULL);
            return;
        } else {
            answer_first(input, accepted);
        }
    }
}

struct command_input *command_input_new(struct event_base *loop, int *reader)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;

    struct command_input *input = NEW(struct command_input);
    evutil_make_socket_nonblocking(ends[1]);
    input->fd = ends[1];
    input->writable = must(event_new(loop, input->fd, EV_WRITE, write_waiting, input));
    STAILQ_INIT(&input->waiting);
    *reader = ends[0];
    return input;
}

void command_input_free(struct command_input *input)
{
    if (!input)
        return;
    close_pipe(input);
    event_free(input->writable);
    free(input);
}

void command_input_send(struct command_input *input, const struct str *bytes, command_answer *answer,
                        void *caller)
{
    if (input->fd < 0) {
        answer(caller, bytes ? closed : accepted);
        return;
    }
    if (input->waiting_bytes >= MAX_WAITING_BYTES) {
        answer(caller, (struct command_refusal){ KIND_RESOURCE_EXHAUSTED,
                                                 "16 MiB already wait for the command to read them" });
        return;
    }

    struct piece *piece = NEW(struct piece);
    *piece = (struct piece){ .bytes = bytes ? str_dup(*bytes) : NULL,
                             .len = bytes ? bytes->len : 0,
                             .answer = answer,
                             .caller = caller };
    STAILQ_INSERT_TAIL(&input->waiting, piece, link);
    input->waiting_bytes += sizeof(*piece) + piece->len;
    write_waiting(input->fd, EV_WRITE, input);
}
