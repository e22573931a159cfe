#include "files/draft.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "files/operations.h"
#include "files/path.h"

static void forget(struct draft *draft)
{
    free(draft->path);
    free(draft->target);
    *draft = (struct draft){ 0 };
}

/* A rename would replace a device or a read-only file as readily as any other. */
static int check_replaceable(const char *path, const struct stat *info)
{
    if (!S_ISREG(info->st_mode))
        return S_ISDIR(info->st_mode) ? EISDIR : FILE_NOT_REGULAR;
    return access(path, W_OK) == 0 ? 0 : errno;
}

int draft_open(struct draft *draft, const char *path, int mode)
{
    struct stat old;
    bool replaces = stat(path, &old) == 0;
    int error = replaces ? check_replaceable(path, &old) : errno == ENOENT ? files_make_parents(path) : errno;

    if (error)
        return error;
    draft->target = replaces ? realpath(path, NULL) : xstrdup(path);
    if (!draft->target)
        return errno;

    char *folder = path_parent(draft->target);
    draft->path = xasprintf("%s/.cellcheck-upload-XXXXXX", folder);
    free(folder);
    draft->fd = mkostemp(draft->path, O_CLOEXEC);
    if (draft->fd < 0) {
        error = errno;
        forget(draft);
        return error;
    }
    /* Only root may give a file away. Anyone else becomes its owner, as with any editor. */
    if (replaces && fchown(draft->fd, old.st_uid, old.st_gid) != 0 && errno == EDQUOT)
        return errno;
    if (mode == DRAFT_USUAL_MODE)
        mode = replaces ? (int)(old.st_mode & ACCESSPERMS) : 0644;
    return fchmod(draft->fd, (mode_t)mode) == 0 ? 0 : errno;
}

int draft_write(struct draft *draft, struct str bytes)
{
    while (bytes.len > 0) {
        ssize_t written = write(draft->fd, bytes.ptr, bytes.len);

        if (written < 0)
            return errno;
        bytes = (struct str){ bytes.ptr + written, bytes.len - (size_t)written };
    }
    return 0;
}

int draft_commit(struct draft *draft)
{
    int error = close(draft->fd) == 0 && rename(draft->path, draft->target) == 0 ? 0 : errno;

    if (error)
        unlink(draft->path);
    forget(draft);
    return error;
}

void draft_discard(struct draft *draft)
{
    if (!draft->path)
        return;
    unlink(draft->path);
    close(draft->fd);
    forget(draft);
}
