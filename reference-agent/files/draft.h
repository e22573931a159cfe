/* A file's new content, kept beside it until it is whole. Each call blocks, and returns an errno or 0. */
#pragma once

#include "common/str.h"

enum { DRAFT_USUAL_MODE = -1 }; /* the old file's, or else 0644 */

/* Zeroed, it is closed. */
struct draft {
    char *path, *target;
    int fd;
};

/* Makes missing parents. If `path` is a link, the file that it leads to is the one replaced. */
int draft_open(struct draft *draft, const char *path, int mode);
int draft_write(struct draft *draft, struct str bytes);
/* Puts it in the file's place in one step, and closes it. */
int draft_commit(struct draft *draft);
/* Removes it, unless it is closed. */
void draft_discard(struct draft *draft);
