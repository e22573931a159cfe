/* The folder of --home, which the sandboxes of the control API share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct shared_home {
    char *path; /* NULL without --home */
    size_t users;
    bool is_ours; /* it was missing when the first of them came */
};

/* Makes its parents, and checks that it can be used. False after logging what is wrong. */
bool home_prepare(struct shared_home *home, const char *path);
void home_enter(struct shared_home *home);
/* When the last user leaves a folder that is ours, moves it aside so that the next starts afresh, and returns
 * where it is now, for the caller to remove and free. Otherwise NULL. */
char *home_leave(struct shared_home *home);
