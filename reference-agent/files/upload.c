#include "files/upload.h"

#include <string.h>

#include "files/path.h"

enum { BATCH_BYTES = 256 * 1024, MAX_QUEUED_BYTES = 1024 * 1024 };

enum step_kind { BEGIN, ADD, END };

struct step {
    STAILQ_ENTRY(step) link;
    enum step_kind kind;
    int mode;
    size_t len;
    char bytes[]; /* for BEGIN, the path */
};

STAILQ_HEAD(steps, step);

struct upload {
    struct disk_job job;
    struct disk *disk;
    char *home;
    void (*wake)(void *writer); /* NULL once the writer has left */
    void *writer;
    struct steps queued;
    size_t queued_bytes;
    bool urgent; /* a file begins or ends among the queued steps */
    bool working;
    int error;

    /* The job's. */
    struct steps batch;
    char *path;
    struct draft draft;
    struct file_result result;
};

static int take_step(struct upload *upload, const struct step *step)
{
    struct str bytes = { step->bytes, step->len };

    if (step->kind == ADD)
        return draft_write(&upload->draft, bytes);
    if (step->kind == END) {
        int error = draft_commit(&upload->draft);

        return error ? error : file_result_add(&upload->result, upload->path);
    }
    if (upload->result.count == FILE_MAX_ENTRIES)
        return FILE_TOO_MANY;
    free(upload->path);
    upload->path = path_resolve(bytes, upload->home);
    return upload->path ? draft_open(&upload->draft, upload->path, step->mode) : FILE_BAD_PATH;
}

static void write_batch(struct disk_job *job)
{
    struct upload *upload = CONTAINER_OF(job, struct upload, job);

    for (struct step *step = STAILQ_FIRST(&upload->batch); step && !upload->result.error;
         step = STAILQ_NEXT(step, link))
        upload->result.error = take_step(upload, step);
    if (upload->result.error)
        draft_discard(&upload->draft);
}

static void free_steps(struct steps *steps)
{
    for (struct step *step; (step = STAILQ_FIRST(steps)); free(step))
        STAILQ_REMOVE_HEAD(steps, link);
}

static void submit_if_due(struct upload *upload)
{
    if (upload->working || upload->error || (!upload->urgent && upload->queued_bytes < BATCH_BYTES))
        return;
    if (disk_is_closed(upload->disk)) {
        upload->error = FILE_SANDBOX_ENDED;
        return;
    }
    STAILQ_CONCAT(&upload->batch, &upload->queued);
    upload->queued_bytes = 0;
    upload->urgent = false;
    upload->working = true;
    disk_submit(upload->disk, &upload->job);
}

static void on_batch(struct disk_job *job)
{
    struct upload *upload = CONTAINER_OF(job, struct upload, job);

    upload->working = false;
    upload->error = upload->result.error;
    free_steps(&upload->batch);
    if (!upload->wake) {
        upload_free(upload);
        return;
    }
    submit_if_due(upload);
    upload->wake(upload->writer);
}

struct upload *upload_new(struct disk *disk, const char *home, void (*wake)(void *writer), void *writer)
{
    struct upload *upload = NEW(struct upload);

    *upload = (struct upload){
        .job = { .work = write_batch, .done = on_batch },
        .disk = disk_hold(disk),
        .home = xstrdup(home),
        .wake = wake,
        .writer = writer,
    };
    STAILQ_INIT(&upload->queued);
    STAILQ_INIT(&upload->batch);
    return upload;
}

static void discard(struct disk_job *job)
{
    draft_discard(&CONTAINER_OF(job, struct upload, job)->draft);
}

static void on_discarded(struct disk_job *job)
{
    struct upload *upload = CONTAINER_OF(job, struct upload, job);

    free_steps(&upload->queued);
    file_result_clear(&upload->result);
    disk_release(upload->disk);
    free(upload->path);
    free(upload->home);
    free(upload);
}

void upload_free(struct upload *upload)
{
    upload->wake = NULL;
    if (upload->working)
        return;
    upload->job = (struct disk_job){ .work = discard, .done = on_discarded };
    disk_submit(upload->disk, &upload->job);
}

static void queue(struct upload *upload, enum step_kind kind, struct str bytes, int mode)
{
    struct step *step = xmalloc(sizeof(*step) + bytes.len);

    *step = (struct step){ .kind = kind, .mode = mode, .len = bytes.len };
    if (bytes.len > 0)
        memcpy(step->bytes, bytes.ptr, bytes.len);
    STAILQ_INSERT_TAIL(&upload->queued, step, link);
    upload->queued_bytes += sizeof(*step) + bytes.len;
    upload->urgent |= kind != ADD;
    submit_if_due(upload);
}

void upload_begin(struct upload *upload, struct str path, int mode)
{
    queue(upload, BEGIN, path, mode);
}

void upload_add(struct upload *upload, struct str bytes)
{
    queue(upload, ADD, bytes, 0);
}

void upload_end(struct upload *upload)
{
    queue(upload, END, STR(""), 0);
}

bool upload_has_room(const struct upload *upload)
{
    return !upload->error && upload->queued_bytes < MAX_QUEUED_BYTES;
}

int upload_error(const struct upload *upload)
{
    return upload->error;
}

const struct file_result *upload_result(const struct upload *upload)
{
    return upload->working || !STAILQ_EMPTY(&upload->queued) ? NULL : &upload->result;
}
