#include "files/operations.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "files/path.h"

enum { FOLDER_MODE = 0755 };

struct task {
    struct disk_job job;
    enum file_operation operation;
    char *path, *destination;
    uint32_t depth;
    bool recursive;
    struct file_result result;
    file_answer *answer;
    void *caller;
};

int files_make_parents(const char *path)
{
    char *parent = path_parent(path);
    int error = folder_make(parent, FOLDER_MODE) ? 0 : errno;

    free(parent);
    return error;
}

static int describe(struct task *task)
{
    return file_result_add(&task->result, task->path);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A folder below the top that cannot be read is listed without its content. */
static int visit(struct task *task, FTS *walk, FTSENT *file)
{
    if (file->fts_level == FTS_ROOTLEVEL) {
        if (file->fts_info == FTS_D || file->fts_info == FTS_DP)
            return 0;
        return file->fts_errno ? file->fts_errno : ENOTDIR;
    }
    if (file->fts_info == FTS_DP || file->fts_info == FTS_DNR)
        return 0;
    if ((uint32_t)file->fts_level >= task->depth)
        fts_set(walk, file, FTS_SKIP);

    int error = file_result_add(&task->result, file->fts_path);
    return error == FILE_TOO_MANY ? error : 0;
}

static int list(struct task *task)
{
    FTS *walk = fts_open((char *[]){ task->path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    int error = 0;

    if (!walk)
        return errno;
    for (FTSENT *file; !error && (file = fts_read(walk));)
        error = visit(task, walk, file);
    fts_close(walk);
    return error;
}

static int make_folder(struct task *task)
{
    struct stat info;
    int error = files_make_parents(task->path);

    if (error)
        return error;
    if (mkdir(task->path, FOLDER_MODE) == 0)
        return describe(task);
    if (errno != EEXIST)
        return errno;
    return stat(task->path, &info) == 0 && S_ISDIR(info.st_mode) ? EEXIST : ENOTDIR;
}

static int move(struct task *task)
{
    struct stat info;
    int error = lstat(task->path, &info) == 0 ? files_make_parents(task->destination) : errno;

    if (error)
        return error;
    return rename(task->path, task->destination) == 0 ? file_result_add(&task->result, task->destination)
                                                      : errno;
}

static int remove_path(struct task *task)
{
    if (remove(task->path) == 0)
        return 0;
    if (errno != ENOTEMPTY || !task->recursive)
        return errno;
    return folder_remove(task->path) ? 0 : EACCES;
}

static void work(struct disk_job *job)
{
    static int (*const operations[])(struct task *) = {
        [FILE_STAT] = describe, [FILE_LIST] = list,          [FILE_MAKE_FOLDER] = make_folder,
        [FILE_MOVE] = move,     [FILE_REMOVE] = remove_path,
    };
    struct task *task = CONTAINER_OF(job, struct task, job);

    if (!task->result.error)
        task->result.error = operations[task->operation](task);
}

static void done(struct disk_job *job)
{
    struct task *task = CONTAINER_OF(job, struct task, job);

    task->answer(task->caller, &task->result);
    file_result_clear(&task->result);
    free(task->path);
    free(task->destination);
    free(task);
}

void files_operate(struct disk *disk, const struct file_request *request, file_answer *answer, void *caller)
{
    struct task *task = NEW(struct task);
    bool takes_away = request->operation == FILE_MOVE || request->operation == FILE_REMOVE;

    *task = (struct task){
        .job = { .work = work, .done = done },
        .operation = request->operation,
        .path = path_resolve(request->path, request->home),
        .destination = path_resolve(request->destination, request->home),
        .depth = request->depth,
        .recursive = request->recursive,
        .answer = answer,
        .caller = caller,
    };
    if (!task->path || !task->destination)
        task->result.error = FILE_BAD_PATH;
    else if (takes_away && path_is_within(request->home, task->path)) /* as an empty path would */
        task->result.error = FILE_HOLDS_HOME;
    disk_submit(disk, &task->job);
}
