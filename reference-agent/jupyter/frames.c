#include "jupyter/frames.h"

#include <errno.h>
#include <string.h>
#include <zmq.h>

#include "common/mem.h"

struct frames {
    zmq_msg_t **parts; /* pointers, since a zmq_msg_t may not be moved by realloc */
    size_t count, bytes;
};

struct frames *frames_new(void)
{
    return NEW(struct frames);
}

void frames_free(struct frames *frames)
{
    if (!frames)
        return;
    for (size_t i = 0; i < frames->count; i++) {
        zmq_msg_close(frames->parts[i]);
        free(frames->parts[i]);
    }
    free(frames->parts);
    free(frames);
}

static zmq_msg_t *add_part(struct frames *frames, size_t len)
{
    zmq_msg_t *part = xmalloc(sizeof(*part));

    if (zmq_msg_init_size(part, len) != 0)
        abort();
    PUSH(frames->parts, frames->count) = part;
    return part;
}

void frames_add(struct frames *frames, struct str bytes)
{
    zmq_msg_t *part = add_part(frames, bytes.len);

    if (bytes.len > 0)
        memcpy(zmq_msg_data(part), bytes.ptr, bytes.len);
    frames->bytes += bytes.len;
}

size_t frames_count(const struct frames *frames)
{
    return frames->count;
}

size_t frames_bytes(const struct frames *frames)
{
    return frames->bytes;
}

struct str frames_at(const struct frames *frames, size_t index)
{
    return (struct str){ zmq_msg_data(frames->parts[index]), zmq_msg_size(frames->parts[index]) };
}

struct frames *frames_receive(void *zmq_socket)
{
    struct frames *frames = frames_new();
    zmq_msg_t *part;

    do {
        part = add_part(frames, 0);
        while (zmq_msg_recv(part, zmq_socket, ZMQ_DONTWAIT) < 0) {
            if (errno != EINTR) {
                frames_free(frames);
                return NULL;
            }
        }
        frames->bytes += zmq_msg_size(part);
    } while (zmq_msg_more(part));
    return frames;
}

bool frames_send(struct frames *frames, void *zmq_socket)
{
    bool sent = true;

    for (size_t i = 0; sent && i < frames->count; i++) {
        int flags = ZMQ_DONTWAIT | (i + 1 < frames->count ? ZMQ_SNDMORE : 0);

        do
            sent = zmq_msg_send(frames->parts[i], zmq_socket, flags) >= 0;
        while (!sent && errno == EINTR);
    }
    frames_free(frames);
    return sent;
}
