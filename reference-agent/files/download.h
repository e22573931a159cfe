/* Reads a regular file piece by piece, no faster than its reader takes them. */
#pragma once

#include "files/disk.h"
#include "files/result.h"

struct download;

/* Pull at once, and again after each `wake`. */
struct download *download_open(struct disk *disk, struct str path, const char *home,
                               void (*wake)(void *reader), void *reader);
/* False until the next `wake`. Otherwise `*error` is an errno, or `*bytes` is the next piece, which is
 * borrowed until the next call and is empty at the end. */
bool download_next(struct download *download, struct str *bytes, int *error);
void download_close(struct download *download);
