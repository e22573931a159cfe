/* What a call on files comes to: an errno, or descriptions of files. */
#pragma once

#include <errno.h>
#include <sys/stat.h>

#include "common/arena.h"
#include "core/refusal.h"

/* The errnos that are given a meaning of their own. */
enum {
    FILE_BAD_PATH = EILSEQ,
    FILE_NOT_REGULAR = ENXIO,
    FILE_HOLDS_HOME = EDEADLK,
    FILE_TOO_MANY = E2BIG,
    FILE_SANDBOX_ENDED = ECANCELED,
};

enum { FILE_MAX_ENTRIES = 20000 };

/* All its text is UTF-8. */
struct file_entry {
    struct str name, path;
    struct str owner, group;  /* the agent's own are both `user` */
    struct str permissions;   /* as ls shows them */
    int64_t modified_unix_ns; /* brought within 1970 to 2255 */
    struct stat info;         /* of a link itself */
    /* Only for a link: its text; where that leads, or the text again; and the mode there, or 0. */
    struct str link_text, link_end;
    mode_t link_end_mode;
};

/* Zeroed, it is an empty success. */
struct file_result {
    int error;
    struct file_entry *entries;
    size_t count;
    struct arena *arena;
};

/* Describes one more file, which blocks. Returns an errno, or 0. */
int file_result_add(struct file_result *result, const char *path);
void file_result_clear(struct file_result *result);

enum refusal_kind file_error_kind(int error);
/* It names no path. */
const char *file_error_text(int error);
bool file_error_is_full_disk(int error);
