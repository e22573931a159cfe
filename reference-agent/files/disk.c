#include "files/disk.h"

#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/mem.h"

enum { MAX_THREADS = 8 };

struct disk {
    struct event_base *loop;
    STAILQ_HEAD(, disk_job) waiting;
    size_t running, holds;
    bool closed;
};

struct disk *disk_new(struct event_base *loop)
{
    struct disk *disk = NEW(struct disk);

    disk->loop = loop;
    STAILQ_INIT(&disk->waiting);
    return disk_hold(disk);
}

struct disk *disk_hold(struct disk *disk)
{
    disk->holds++;
    return disk;
}

void disk_release(struct disk *disk)
{
    if (--disk->holds == 0)
        free(disk);
}

static void *run_job(void *arg)
{
    struct disk_job *job = arg;

    job->work(job);
    eventfd_write(job->signal_fd, 1);
    return NULL;
}

/* The thread takes no signal. That includes SIGXFSZ, so a write past the user's file size limit just fails.
 */
static bool start_thread(struct disk_job *job)
{
    pthread_attr_t attributes;
    sigset_t all;

    job->signal_fd = eventfd(0, EFD_CLOEXEC);
    if (job->signal_fd < 0)
        return false;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    if (pthread_create(&job->thread, &attributes, run_job, job) != 0) {
        close(job->signal_fd);
        job->signal_fd = -1;
    }
    pthread_attr_destroy(&attributes);
    return job->signal_fd >= 0;
}

static void start_waiting(struct disk *disk);

static void on_finished(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct disk_job *job = arg;
    struct disk *disk = job->disk;

    event_free(job->finished);
    if (job->signal_fd >= 0) {
        pthread_join(job->thread, NULL);
        close(job->signal_fd);
    }
    disk->running--;
    job->done(job);
    start_waiting(disk);
    disk_release(disk);
}

static void start_waiting(struct disk *disk)
{
    struct disk_job *job;

    while ((job = STAILQ_FIRST(&disk->waiting)) && disk->running < (job->alone ? 1 : MAX_THREADS)) {
        STAILQ_REMOVE_HEAD(&disk->waiting, link);
        disk->running++;

        bool started = start_thread(job);
        job->finished = must(event_new(disk->loop, job->signal_fd, EV_READ, on_finished, job));
        if (started) {
            event_add(job->finished, NULL);
        } else { /* out of threads or descriptors, a late answer beats none */
            job->work(job);
            event_active(job->finished, EV_READ, 0);
        }
    }
}

void disk_submit(struct disk *disk, struct disk_job *job)
{
    job->disk = disk_hold(disk);
    STAILQ_INSERT_TAIL(&disk->waiting, job, link);
    start_waiting(disk);
}

void disk_close(struct disk *disk, struct disk_job *last)
{
    disk->closed = true;
    last->alone = true;
    disk_submit(disk, last);
    disk_release(disk);
}

bool disk_is_closed(const struct disk *disk)
{
    return disk->closed;
}
