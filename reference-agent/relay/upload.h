/* Carries a request's stream of files to the disk: it pulls from the network while the disk keeps up, and
 * answers once all is written or something has failed. It frees itself then, or at a hang-up. */
#pragma once

#include "files/upload.h"
#include "relay/wire.h"

enum source_step {
    SOURCE_EMPTY,   /* nothing until the next upload_relay_wake */
    SOURCE_MOVED,   /* it may have more */
    SOURCE_ENDED,   /* it has ended the last file */
    SOURCE_REFUSED, /* the request is bad, and it has finished the outlet */
};

/* How a dialect reads the request. */
struct upload_source {
    /* Gives the upload a few MiB at most. */
    enum source_step (*step)(struct upload_source *source, struct upload *upload, struct outlet *outlet);
    /* Finishes the outlet. The result may be a failure. */
    void (*answer)(void *outlet, const struct file_result *result);
    /* Frees the source. */
    void (*close)(struct upload_source *source);
};

struct upload_relay;

/* Takes over the source and the outlet, and calls neither before it returns. */
struct upload_relay *upload_relay_start(struct event_base *loop, struct disk *disk, const char *home,
                                        struct upload_source *source, struct outlet *outlet);
/* Only schedules the next step, so it is safe anywhere. */
void upload_relay_wake(void *relay);
