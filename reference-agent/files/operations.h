/* The calls on files that move no content. */
#pragma once

#include "files/disk.h"
#include "files/result.h"

/* STAT, MAKE_FOLDER and MOVE give one entry, and REMOVE none. LIST gives them sorted, each folder before what
 * it holds. MAKE_FOLDER and MOVE make missing parents. */
enum file_operation { FILE_STAT, FILE_LIST, FILE_MAKE_FOLDER, FILE_MOVE, FILE_REMOVE };

/* Borrowed only for the call. */
struct file_request {
    enum file_operation operation;
    const char *home;
    struct str path;
    struct str destination; /* MOVE */
    uint32_t depth;         /* LIST; 0 counts as 1 */
    bool recursive;         /* REMOVE */
};

typedef void file_answer(void *caller, const struct file_result *result);

/* `answer` runs exactly once, from the loop, and before the disk's last job. */
void files_operate(struct disk *disk, const struct file_request *request, file_answer *answer, void *caller);

/* Makes the folders above a path, which blocks. Returns an errno, or 0. */
int files_make_parents(const char *path);
