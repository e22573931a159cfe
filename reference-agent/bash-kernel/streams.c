#include "bash-kernel/streams.h"

#include <err.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/mem.h"
#include "common/utf8.h"
#include "process/output_pipe.h"

struct stream {
    struct streams *streams;
    const char *name;
    struct output_pipe *pipe;
    int writer;
    struct evbuffer *held; /* the start of a character */
};

struct streams {
    streams_publisher *publish;
    void *arg;
    struct stream each[2];
};

static void publish_held(struct stream *stream, bool all)
{
    struct str text = buffer_str(stream->held);

    if (!all)
        text.len = utf8_complete(text);
    if (text.len > 0)
        stream->streams->publish(stream->streams->arg, stream->name, text);
    evbuffer_drain(stream->held, text.len);
}

static void on_bytes(void *arg, struct str bytes)
{
    struct stream *stream = arg;

    buffer_add(stream->held, bytes);
    publish_held(stream, false);
}

struct streams *streams_new(struct event_base *loop, streams_publisher *publish, void *arg, int writers[2])
{
    struct streams *streams = NEW(struct streams);

    *streams = (struct streams){ publish, arg, { { .name = "stdout" }, { .name = "stderr" } } };
    for (int i = 0; i < 2; i++) {
        struct stream *stream = &streams->each[i];

        stream->streams = streams;
        stream->held = buffer_new();
        stream->pipe = output_pipe_new(loop, on_bytes, stream, &stream->writer);
        if (!stream->pipe)
            err(1, "cannot make a pipe");
        writers[i] = stream->writer;
    }
    return streams;
}

void streams_free(struct streams *streams)
{
    for (int i = 0; streams && i < 2; i++) {
        output_pipe_free(streams->each[i].pipe);
        close(streams->each[i].writer);
        evbuffer_free(streams->each[i].held);
    }
    free(streams);
}

void streams_flush(struct streams *streams)
{
    for (int i = 0; streams && i < 2; i++) {
        output_pipe_drain(streams->each[i].pipe);
        publish_held(&streams->each[i], true);
    }
}
