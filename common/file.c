#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/mem.h"

char *file_read(const char *path, size_t max, size_t *len)
{
    FILE *file = fopen(path, "rbe");
    char *content = NULL;

    if (!file)
        return NULL;
    *len = 0;
    for (size_t room = 4096; !feof(file) && !ferror(file) && *len <= max; room *= 2) {
        content = xrealloc(content, room + 1, 1);
        *len += fread(content + *len, 1, room - *len, file);
        content[*len] = '\0';
    }
    int cause = ferror(file) ? errno : *len > max ? EFBIG : 0;

    fclose(file);
    if (!cause)
        return content;
    free(content);
    errno = cause;
    return NULL;
}

bool file_write(const char *path, struct str content, mode_t mode)
{
    char *draft = xasprintf("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    bool written = false;

    if (fd >= 0) {
        FILE *file = must(fdopen(fd, "wb"));

        written = fchmod(fd, mode) == 0 && (content.len == 0 || fwrite(content.ptr, content.len, 1, file));
        written = fclose(file) == 0 && written && rename(draft, path) == 0;
        if (!written) {
            int cause = errno;

            unlink(draft);
            errno = cause;
        }
    }
    free(draft);
    return written;
}

bool folder_make(const char *path, mode_t mode)
{
    char *part = xasprintf("%s/", path);
    bool made = true;

    for (char *slash = strchr(part + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = mkdir(part, mode) == 0 || errno == EEXIST;
        *slash = '/';
    }
    /* With its closing slash the path names only a folder. */
    made = made && access(part, F_OK) == 0;
    free(part);
    return made;
}

static int remove_entry(const char *path, UNUSED const struct stat *info, UNUSED int kind,
                        UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

bool folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return access(path, F_OK) != 0;
}
