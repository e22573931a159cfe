#include "files/result.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/utf8.h"

enum { ACCOUNT_RECORD_BYTES = 16 * 1024 };

static struct str keep_text(struct arena *arena, const char *bytes)
{
    struct evbuffer *text = buffer_new();

    utf8_repair(text, str_from(bytes));
    return str_from(arena_adopt(arena, buffer_finish(text)));
}

static struct str owner_name(struct arena *arena, uid_t id)
{
    char room[ACCOUNT_RECORD_BYTES];
    struct passwd record, *found = NULL;

    if (id == geteuid())
        return STR("user");
    getpwuid_r(id, &record, room, sizeof(room), &found);
    return keep_text(arena, found ? found->pw_name : arena_printf(arena, "%u", id));
}

static struct str group_name(struct arena *arena, gid_t id)
{
    char room[ACCOUNT_RECORD_BYTES];
    struct group record, *found = NULL;

    if (id == getegid())
        return STR("user");
    getgrgid_r(id, &record, room, sizeof(room), &found);
    return keep_text(arena, found ? found->gr_name : arena_printf(arena, "%u", id));
}

static struct str permissions_of(struct arena *arena, mode_t mode)
{
    char *text = arena_dup(arena, STR("?rwxrwxrwx"));

    text[0] = "?pc?d?b?-?l?s???"[(mode & S_IFMT) >> 12];
    for (int bit = 0; bit < 9; bit++) {
        if (!(mode & (S_IRUSR >> bit)))
            text[bit + 1] = '-';
    }
    return str_from(text);
}

static void follow_link(struct arena *arena, const char *path, struct file_entry *entry)
{
    char text[PATH_MAX + 1] = "", end[PATH_MAX];
    struct stat info;

    if (readlink(path, text, PATH_MAX) < 0)
        return;
    entry->link_text = keep_text(arena, text);
    entry->link_end = realpath(path, end) ? keep_text(arena, end) : entry->link_text;
    entry->link_end_mode = stat(path, &info) == 0 ? info.st_mode : 0;
}

static int64_t unix_ns(struct timespec time)
{
    const int64_t second_ns = 1000000000, latest_s = 9 * second_ns;

    return time.tv_sec < 0 ? 0 : (time.tv_sec < latest_s ? time.tv_sec : latest_s) * second_ns + time.tv_nsec;
}

int file_result_add(struct file_result *result, const char *path)
{
    struct file_entry entry = { 0 };

    if (result->count == FILE_MAX_ENTRIES)
        return FILE_TOO_MANY;
    if (lstat(path, &entry.info) != 0)
        return errno == ENOTDIR ? ENOENT : errno;
    if (!result->arena)
        result->arena = arena_new();
    entry.path = keep_text(result->arena, path);
    entry.name = path[1] ? str_from(strrchr(entry.path.ptr, '/') + 1) : entry.path;
    entry.owner = owner_name(result->arena, entry.info.st_uid);
    entry.group = group_name(result->arena, entry.info.st_gid);
    entry.modified_unix_ns = unix_ns(entry.info.st_mtim);
    entry.permissions = permissions_of(result->arena, entry.info.st_mode);
    if (S_ISLNK(entry.info.st_mode))
        follow_link(result->arena, path, &entry);
    PUSH(result->entries, result->count) = entry;
    return 0;
}

void file_result_clear(struct file_result *result)
{
    arena_free(result->arena);
    free(result->entries);
    *result = (struct file_result){ 0 };
}

static const struct meaning {
    int error;
    enum refusal_kind kind;
    const char *text; /* NULL for the system's */
} meanings[] = {
    { FILE_BAD_PATH, KIND_INVALID_ARGUMENT, "a path cannot hold NUL" },
    { FILE_NOT_REGULAR, KIND_INVALID_ARGUMENT, "not a regular file" },
    { FILE_HOLDS_HOME, KIND_INVALID_ARGUMENT, "the sandbox's directory cannot be moved or removed" },
    { FILE_TOO_MANY, KIND_FAILED_PRECONDITION, "one call can cover 20000 files at most" },
    { FILE_SANDBOX_ENDED, KIND_UNAVAILABLE, "terminating" },
    { ENOENT, KIND_NOT_FOUND, NULL },
    { EEXIST, KIND_ALREADY_EXISTS, NULL },
    { EISDIR, KIND_INVALID_ARGUMENT, NULL },
    { ENOTDIR, KIND_INVALID_ARGUMENT, NULL },
    { ENAMETOOLONG, KIND_INVALID_ARGUMENT, NULL },
    { ELOOP, KIND_INVALID_ARGUMENT, NULL },
    { EINVAL, KIND_INVALID_ARGUMENT, NULL },
    { ENOTEMPTY, KIND_FAILED_PRECONDITION, NULL },
    { EXDEV, KIND_FAILED_PRECONDITION, "a file cannot be moved to another file system" },
    { EACCES, KIND_PERMISSION_DENIED, NULL },
    { EPERM, KIND_PERMISSION_DENIED, NULL },
    { EROFS, KIND_PERMISSION_DENIED, NULL },
    { ENOSPC, KIND_RESOURCE_EXHAUSTED, NULL },
    { EDQUOT, KIND_RESOURCE_EXHAUSTED, NULL },
    { EFBIG, KIND_RESOURCE_EXHAUSTED, NULL },
    { EMFILE, KIND_RESOURCE_EXHAUSTED, NULL },
};

static struct meaning meaning_of(int error)
{
    for (size_t i = 0; i < COUNT(meanings); i++) {
        if (meanings[i].error == error)
            return meanings[i];
    }
    return (struct meaning){ error, KIND_INTERNAL, NULL };
}

enum refusal_kind file_error_kind(int error)
{
    return meaning_of(error).kind;
}

const char *file_error_text(int error)
{
    const char *text = meaning_of(error).text;

    return text ? text : strerror(error);
}

bool file_error_is_full_disk(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}
