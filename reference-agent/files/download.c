#include "files/download.h"

#include <fcntl.h>
#include <unistd.h>

#include "files/path.h"

enum { PIECE_BYTES = 256 * 1024 };

struct download {
    struct disk_job job;
    struct disk *disk;
    enum { IDLE, READING, READY } state;
    void (*wake)(void *reader); /* NULL once the reader has left */
    void *reader;

    /* The job's. */
    char *path;
    int fd, error;
    size_t len;
    char piece[PIECE_BYTES];
};

static int open_file(struct download *download)
{
    struct stat info;

    if (!download->path)
        return FILE_BAD_PATH;
    /* Opening a FIFO would wait for its writer. */
    download->fd = open(download->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (download->fd < 0 || fstat(download->fd, &info) != 0)
        return errno;
    return S_ISREG(info.st_mode) ? 0 : S_ISDIR(info.st_mode) ? EISDIR : FILE_NOT_REGULAR;
}

static void read_piece(struct disk_job *job)
{
    struct download *download = CONTAINER_OF(job, struct download, job);

    if (download->fd < 0 && (download->error = open_file(download)))
        return;

    ssize_t got = read(download->fd, download->piece, PIECE_BYTES);
    download->error = got < 0 ? errno : 0;
    download->len = got < 0 ? 0 : (size_t)got;
}

static void on_piece(struct disk_job *job)
{
    struct download *download = CONTAINER_OF(job, struct download, job);

    download->state = READY;
    if (download->wake)
        download->wake(download->reader);
    else
        download_close(download);
}

struct download *download_open(struct disk *disk, struct str path, const char *home,
                               void (*wake)(void *reader), void *reader)
{
    struct download *download = NEW(struct download);

    download->job = (struct disk_job){ .work = read_piece, .done = on_piece };
    download->disk = disk_hold(disk);
    download->wake = wake;
    download->reader = reader;
    download->path = path_resolve(path, home);
    download->fd = -1;
    return download;
}

bool download_next(struct download *download, struct str *bytes, int *error)
{
    if (download->state == READING)
        return false;
    if (download->state == IDLE && !disk_is_closed(download->disk)) {
        download->state = READING;
        disk_submit(download->disk, &download->job);
        return false;
    }
    *error = download->state == READY ? download->error : FILE_SANDBOX_ENDED;
    *bytes = (struct str){ download->piece, download->len };
    download->state = IDLE;
    return true;
}

/* The last close of a large file that has been removed takes long. */
static void close_file(struct disk_job *job)
{
    const struct download *download = CONTAINER_OF(job, struct download, job);

    if (download->fd >= 0)
        close(download->fd);
}

static void on_closed(struct disk_job *job)
{
    struct download *download = CONTAINER_OF(job, struct download, job);

    disk_release(download->disk);
    free(download->path);
    free(download);
}

void download_close(struct download *download)
{
    download->wake = NULL;
    if (download->state == READING)
        return;
    download->job = (struct disk_job){ .work = close_file, .done = on_closed };
    disk_submit(download->disk, &download->job);
}
