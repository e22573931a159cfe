/* Runs one sandbox's file work on threads, so that a slow disk never holds up the loop. */
#pragma once

#include <event2/event.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

struct disk;

/* Its owner sets the two functions, and leaves alone what `work` uses until `done` runs. */
struct disk_job {
    void (*work)(struct disk_job *job); /* on a thread */
    void (*done)(struct disk_job *job); /* from the loop; it may free the job or submit it again */

    STAILQ_ENTRY(disk_job) link;
    struct disk *disk;
    struct event *finished;
    pthread_t thread;
    int signal_fd;
    bool alone;
};

struct disk *disk_new(struct event_base *loop);
void disk_submit(struct disk *disk, struct disk_job *job);
/* Gives up disk_new's hold. `last` runs once all earlier jobs are done. */
void disk_close(struct disk *disk, struct disk_job *last);
/* From then on, submit only jobs that clean up. */
bool disk_is_closed(const struct disk *disk);

/* For whatever may outlive the sandbox. */
struct disk *disk_hold(struct disk *disk);
void disk_release(struct disk *disk);
