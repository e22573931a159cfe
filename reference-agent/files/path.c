#include "files/path.h"

#include <string.h>

#include "common/mem.h"

static void tidy(char *path)
{
    char *end = path;

    for (const char *next = path; *(next += strspn(next, "/"));) {
        struct str part = { next, strcspn(next, "/") };

        next += part.len;
        if (str_is(part, "..")) {
            while (end > path && *--end != '/')
                continue;
        } else if (!str_is(part, ".")) {
            *end++ = '/';
            memmove(end, part.ptr, part.len);
            end += part.len;
        }
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
}

char *path_resolve(struct str path, const char *home)
{
    if (str_has_nul(path))
        return NULL;

    char *given = str_dup(path);
    bool from_tilde = str_is(path, "~") || str_starts(path, "~/");
    char *resolved = xasprintf("%s/%s", given[0] == '/' ? "" : home, given + from_tilde);

    free(given);
    tidy(resolved);
    return resolved;
}

char *path_parent(const char *path)
{
    size_t len = (size_t)(strrchr(path, '/') - path);

    return str_dup((struct str){ path, len > 0 ? len : 1 });
}

bool path_is_within(const char *path, const char *folder)
{
    size_t len = strlen(folder);

    return strncmp(path, folder, len) == 0 && (len == 1 || path[len] == '/' || path[len] == '\0');
}
