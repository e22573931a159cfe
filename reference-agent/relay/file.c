#include "relay/file.h"

#include "files/download.h"
#include "relay/relay.h"

enum { NEVER_MS = 24 * 3600 * 1000 };

struct file_feed {
    struct feed feed;
    struct download *download;
    const struct file_encoder *encoder;
    bool begun;
};

static enum feed_step step(struct feed *feed, struct outlet *outlet, struct evbuffer *scratch)
{
    struct file_feed *file = CONTAINER_OF(feed, struct file_feed, feed);
    struct str piece;
    int error;

    if (!download_next(file->download, &piece, &error))
        return FEED_EMPTY;
    if (error || piece.len == 0) {
        file->encoder->end(outlet, error, file->begun);
        return FEED_FINISHED;
    }
    file->begun = true;
    file->encoder->encode(scratch, piece);
    outlet->send(outlet, scratch);
    return FEED_WROTE;
}

/* A file's content has no room for one. */
static void no_keepalive(UNUSED struct feed *feed, UNUSED struct outlet *outlet,
                         UNUSED struct evbuffer *scratch)
{
}

static void close_feed(struct feed *feed, UNUSED bool hang_up)
{
    struct file_feed *file = CONTAINER_OF(feed, struct file_feed, feed);

    download_close(file->download);
    free(file);
}

void relay_file(struct event_base *loop, struct disk *disk, struct str path, const char *home,
                struct outlet *outlet, const struct file_encoder *encoder)
{
    struct file_feed *file = NEW(struct file_feed);

    file->feed = (struct feed){ step, no_keepalive, close_feed, NEVER_MS };
    file->encoder = encoder;
    file->download = download_open(disk, path, home, relay_wake, relay_start(loop, &file->feed, outlet));
}
