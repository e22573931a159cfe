#include "runtime/home.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/log.h"
#include "files/operations.h"
#include "files/path.h"

bool home_prepare(struct shared_home *home, const char *path)
{
    char *here = getcwd(NULL, 0);

    home->path = path_resolve(str_from(path), here ? here : "/");
    free(here);

    char *parent = path_parent(home->path), *inside = xasprintf("%s/.", home->path);
    int error = files_make_parents(home->path);

    if (!error && access(inside, X_OK) != 0 && (errno != ENOENT || access(parent, W_OK) != 0))
        error = errno;
    if (error)
        log_line("cannot use --home %s: %s", path, strerror(error));
    free(inside);
    free(parent);
    return !error;
}

void home_enter(struct shared_home *home)
{
    if (home->users++ == 0)
        home->is_ours = mkdir(home->path, 0755) == 0;
}

char *home_leave(struct shared_home *home)
{
    char digits[12 + 1];

    if (--home->users > 0 || !home->is_ours)
        return NULL;
    random_hex(digits, sizeof(digits) - 1);

    char *aside = xasprintf("%s.cellcheck-%s", home->path, digits);
    if (rename(home->path, aside) == 0)
        return aside;
    free(aside);
    return NULL;
}
