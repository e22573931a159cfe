/* Whole files and folders. On failure errno says why. */
#pragma once

#include <sys/types.h>

#include "common/str.h"

/* The content with a closing NUL, for the caller to free; NULL on failure (EFBIG past `max` bytes). */
char *file_read(const char *path, size_t max, size_t *len);
/* Replaces the file atomically. */
bool file_write(const char *path, struct str content, mode_t mode);
/* Makes the folder and any parent that is missing. */
bool folder_make(const char *path, mode_t mode);
/* Removes the folder and all below it, following no link. */
bool folder_remove(const char *path);
