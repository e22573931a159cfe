#include "common/paths.h"

#include <err.h>
#include <glob.h>
#include <libgen.h>
#include <stdbool.h>
#include <unistd.h>

#include "common/mem.h"

/* The folder above the running program's own. */
static char *prefix(void)
{
    char *program = realpath("/proc/self/exe", NULL);

    if (!program)
        err(2, "cannot find the running program");
    char *folder = xstrdup(dirname(dirname(program)));
    free(program);
    return folder;
}

/* Frees `folder`. */
static char *join(char *folder, const char *relative)
{
    char *path = xasprintf("%s/%s", folder, relative);

    free(folder);
    return path;
}

/* Frees `path`. */
static char *resolve(char *path)
{
    char *resolved = realpath(path, NULL);

    if (!resolved)
        return path;
    free(path);
    return resolved;
}

char *path_program(const char *name)
{
    return join(join(prefix(), "bin"), name);
}

char *path_data(const char *relative)
{
    return join(resolve(join(prefix(), "share/cellcheck")), relative);
}

char *path_home(const char *relative)
{
    const char *chosen = getenv("CELLCHECK_HOME"), *home = getenv("HOME");

    if (chosen && *chosen)
        return join(resolve(xstrdup(chosen)), relative);

    char *marker = path_data("CMakeLists.txt");
    bool checkout = access(marker, F_OK) == 0;

    free(marker);
    if (checkout)
        return join(path_data(".cellcheck"), relative);
    return xasprintf("%s/.local/share/cellcheck/%s", home ? home : "", relative);
}

static bool prefix_has(const char *pattern)
{
    char *path = join(prefix(), pattern);
    glob_t matches;
    bool found = glob(path, 0, NULL, &matches) == 0;

    globfree(&matches);
    free(path);
    return found;
}

char *path_kernels(const char *relative)
{
    /* An environment has all these for hardly any other reason than the extra. */
    bool beside = prefix_has("bin/python3") && prefix_has("bin/deno") &&
                  prefix_has("lib/python3*/site-packages/e2b_charts");

    return join(beside ? prefix() : path_home("kernels"), relative);
}
