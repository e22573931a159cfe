#include "bench/tree.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/mem.h"

enum { SETTLE_STEP_US = 10000, SETTLE_MAX_MS = 1000, SETTLED_CPU_NS = 1000000 };

struct pids {
    pid_t *items;
    size_t count;
};

/* The second field of stat is a name in brackets, which may hold anything. */
static pid_t parent_of(const char *stat_path)
{
    size_t len;
    char *stat = file_read(stat_path, 4096, &len);
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    pid_t parent = name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;

    free(stat);
    return parent;
}

static struct pids members(pid_t root, enum tree_scope scope)
{
    struct pids pids = { 0 };
    glob_t all = { 0 };

    PUSH(pids.items, pids.count) = root;
    if (scope == ROOT_ONLY || glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &all) != 0)
        return pids;
    pid_t *parents = xcalloc(all.gl_pathc, sizeof(*parents));
    for (size_t i = 0; i < all.gl_pathc; i++)
        parents[i] = parent_of(all.gl_pathv[i]);
    for (size_t member = 0; member < pids.count; member++)
        for (size_t i = 0; i < all.gl_pathc; i++)
            if (parents[i] == pids.items[member]) {
                PUSH(pids.items, pids.count) = (pid_t)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10);
                parents[i] = 0;
            }
    free(parents);
    globfree(&all);
    return pids;
}

/* Calls `visit` with each line of the file `name` of each process. */
static void each_line(pid_t root, enum tree_scope scope, const char *name, void (*visit)(char *, void *),
                      void *arg)
{
    struct pids pids = members(root, scope);
    char *line = NULL;
    size_t size = 0;

    for (size_t i = 0; i < pids.count; i++) {
        char *path = xasprintf("/proc/%d/%s", pids.items[i], name);
        FILE *file = fopen(path, "re");

        free(path);
        if (!file)
            continue;
        while (getline(&line, &size, file) > 0)
            visit(line, arg);
        fclose(file);
    }
    free(line);
    free(pids.items);
}

struct memory_sum {
    const char *key;
    uint64_t bytes;
};

static void add_memory(char *line, void *arg)
{
    struct memory_sum *sum = arg;

    if (strncmp(line, sum->key, strlen(sum->key)) == 0)
        sum->bytes += strtoull(line + strlen(sum->key), NULL, 10) * 1024;
}

uint64_t tree_memory_bytes(pid_t root, enum memory_kind kind)
{
    static const char *const keys[] = {
        [ROOT_RESIDENT] = "Rss:", [TREE_PROPORTIONAL] = "Pss:", [TREE_ANONYMOUS] = "Pss_Anon:"
    };
    struct memory_sum sum = { .key = keys[kind] };

    each_line(root, kind == ROOT_RESIDENT ? ROOT_ONLY : WHOLE_TREE, "smaps_rollup", add_memory, &sum);
    return sum.bytes;
}

uint64_t tree_cpu_ns(pid_t root, enum tree_scope scope)
{
    struct pids pids = members(root, scope);
    uint64_t total = 0;

    for (size_t i = 0; i < pids.count; i++) {
        clockid_t clock;
        struct timespec used;

        if (clock_getcpuclockid(pids.items[i], &clock) == 0 && clock_gettime(clock, &used) == 0)
            total += used.tv_sec * UINT64_C(1000000000) + used.tv_nsec;
    }
    free(pids.items);
    return total;
}

void tree_settle(pid_t root)
{
    uint64_t deadline_ms = clock_monotonic_ms() + SETTLE_MAX_MS;
    uint64_t before, after = tree_cpu_ns(root, WHOLE_TREE);

    do {
        before = after;
        usleep(SETTLE_STEP_US);
        after = tree_cpu_ns(root, WHOLE_TREE);
    } while ((after < before || after - before > SETTLED_CPU_NS) && clock_monotonic_ms() < deadline_ms);
}

static void add_mapped_file(char *line, void *files)
{
    char *path = strchr(line, '/');

    if (path) {
        path[strcspn(path, "\n")] = '\0';
        json_object_set_new_nocheck(files, path, json_true());
    }
}

json_t *tree_mapped_files(pid_t root)
{
    json_t *files = must(json_object());

    each_line(root, WHOLE_TREE, "maps", add_mapped_file, files);
    return files;
}

/* For a file of another user Linux claims that every page is cached, so its eviction is never confirmed. */
static size_t cached_pages(int fd, size_t pages)
{
    size_t size = pages * getpagesize(), cached = 0;
    void *map = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

    if (map == MAP_FAILED)
        return pages;
    unsigned char *resident = xmalloc(pages);
    bool known = mincore(map, size, resident) == 0;
    for (size_t i = 0; i < pages; i++)
        cached += !known || (resident[i] & 1);
    free(resident);
    munmap(map, size);
    return cached;
}

bool evict_files(json_t *files)
{
    size_t pages = 0, cached = 0;
    const char *path;
    json_t *unused;

    json_object_foreach(files, path, unused) {
        struct stat status;
        int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

        if (fd < 0)
            continue;
        posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
        pages += status.st_size / getpagesize();
        cached += cached_pages(fd, status.st_size / getpagesize());
        close(fd);
    }
    return pages > 0 && cached <= pages / 10;
}
