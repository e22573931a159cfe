/* Writes files one after another as their bytes arrive. Each replaces the old one only when it is whole. The
 * first failure ends the upload, and the files before it stay. */
#pragma once

#include "files/disk.h"
#include "files/draft.h"
#include "files/result.h"

struct upload;

/* `wake` runs from the loop when there may be room or a result. */
struct upload *upload_new(struct disk *disk, const char *home, void (*wake)(void *writer), void *writer);
/* A file that was begun and not ended keeps its old content. */
void upload_free(struct upload *upload);

/* For each file: begin, add any number of times, end. They copy what they are given. */
void upload_begin(struct upload *upload, struct str path, int mode);
void upload_add(struct upload *upload, struct str bytes);
void upload_end(struct upload *upload);
/* While there is none, take no more from the network. */
bool upload_has_room(const struct upload *upload);

/* The errno that has ended it, or 0. */
int upload_error(const struct upload *upload);
/* The files so far, or NULL while there is work left. */
const struct file_result *upload_result(const struct upload *upload);
