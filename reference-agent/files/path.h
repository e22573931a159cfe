/* The paths that callers send. Nothing here touches the disk. */
#pragma once

#include "common/str.h"

/* An absolute path with no `.`, `..` or spare slash, for the caller to free. A relative one, or one that
 * starts with ~, is taken from `home`. NULL if it holds NUL. */
char *path_resolve(struct str path, const char *home);
/* These two take resolved paths. The parent is for the caller to free. */
char *path_parent(const char *path);
bool path_is_within(const char *path, const char *folder);
