#include "process/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { FIELD_STATE = 3, FIELD_PARENT = 4, FIELD_THREADS = 20, FIELD_START = 22 };
/* Pids wrap, at 32,768 or more. No machine hands out half of that in one tick. */
enum { PID_WRAP_GAP = 16384 };
/* A runner lies below its root by a few wrapper scripts at most. */
enum { MAX_LINE = 16 };

struct entry {
    pid_t pid, parent;
    uint64_t start_tick;
    char state;
    bool dead;
};

/* Sorted by parent. */
struct table {
    struct entry *entries;
    size_t count;
};

static bool read_text(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return false;
    ssize_t len = read(fd, text, size - 1);

    close(fd);
    text[len > 0 ? len : 0] = '\0';
    return len > 0;
}

static bool read_entry(pid_t pid, struct entry *entry)
{
    char path[32], text[1024];

    snprintf(path, sizeof(path), "/proc/%d/stat", pid);
    /* The name, in parentheses, may hold anything. */
    const char *at = read_text(path, text, sizeof(text)) ? strrchr(text, ')') : NULL;

    *entry = (struct entry){ .pid = pid };
    for (int field = FIELD_STATE; at && (at = strchr(at, ' ')); field++) {
        at++;
        if (field == FIELD_STATE) {
            entry->state = *at;
        } else if (field == FIELD_PARENT) {
            entry->parent = (pid_t)strtol(at, NULL, 10);
        } else if (field == FIELD_THREADS) {
            /* A process whose first thread has ended looks like a zombie too. */
            entry->dead = (entry->state == 'Z' || entry->state == 'X') && strtol(at, NULL, 10) <= 1;
        } else if (field == FIELD_START) {
            entry->start_tick = strtoull(at, NULL, 10);
            return true;
        }
    }
    return false;
}

static int by_parent(const void *a, const void *b)
{
    return ((const struct entry *)a)->parent - ((const struct entry *)b)->parent;
}

static struct table read_table(void)
{
    struct table table = { 0 };
    size_t room = 0;
    DIR *proc = opendir("/proc");

    for (const struct dirent *item; proc && (item = readdir(proc));) {
        pid_t pid = (pid_t)strtol(item->d_name, NULL, 10);
        struct entry entry;

        if (pid <= 0 || !read_entry(pid, &entry))
            continue;
        if (table.count == room) {
            room = 2 * room + 256;
            struct entry *grown = reallocarray(table.entries, room, sizeof(entry));

            if (!grown)
                abort();
            table.entries = grown;
        }
        table.entries[table.count++] = entry;
    }
    if (proc)
        closedir(proc);
    if (table.count > 0)
        qsort(table.entries, table.count, sizeof(*table.entries), by_parent);
    return table;
}

static size_t first_child(const struct table *table, pid_t parent)
{
    size_t low = 0, high = table->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (table->entries[middle].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool began_after(const struct entry *entry, struct tree_mark mark)
{
    if (entry->start_tick != mark.tick)
        return entry->start_tick > mark.tick;
    if (entry->pid > mark.last_pid)
        return entry->pid - mark.last_pid < PID_WRAP_GAP;
    return mark.last_pid - entry->pid > PID_WRAP_GAP;
}

/* Parents go first, so that none sees its child die and carries on to its next command. */
static size_t signal_children(struct table *table, pid_t parent, pid_t spared, const struct tree_mark *since,
                              int signal)
{
    size_t signalled = 0;

    for (size_t i = first_child(table, parent); i < table->count && table->entries[i].parent == parent; i++) {
        struct entry *entry = &table->entries[i];
        pid_t pid = entry->pid;

        if (pid == 0 || pid == spared || (since && !began_after(entry, *since)))
            continue;
        entry->pid = 0; /* a pid reused during the scan could close a cycle */
        signalled += !entry->dead && kill(pid, signal) == 0;
        signalled += signal_children(table, pid, 0, NULL, signal);
    }
    return signalled;
}

struct tree_mark tree_mark_now(void)
{
    char text[128];
    struct timespec now;
    const char *last = read_text("/proc/loadavg", text, sizeof(text)) ? strrchr(text, ' ') : NULL;
    uint64_t hertz = (uint64_t)sysconf(_SC_CLK_TCK);

    clock_gettime(CLOCK_BOOTTIME, &now);
    return (struct tree_mark){ .tick = now.tv_sec * hertz + now.tv_nsec * hertz / 1000000000,
                               .last_pid = last ? (pid_t)strtol(last, NULL, 10) : 0 };
}

bool tree_is_runnable(pid_t pid)
{
    struct entry entry;

    return read_entry(pid, &entry) && entry.state == 'R';
}

static pid_t parent_of(pid_t pid)
{
    struct entry entry;

    return read_entry(pid, &entry) ? entry.parent : 0;
}

size_t tree_signal_since(struct tree_mark mark, pid_t root, pid_t runner, int signal)
{
    pid_t line[MAX_LINE] = { 0, runner }; /* from the runner up to the root */
    size_t top = 1, signalled = 0;

    for (; line[top] > 0 && line[top] != root && top + 1 < MAX_LINE; top++)
        line[top + 1] = parent_of(line[top]);
    if (root <= 0 || line[top] != root)
        return 0;

    struct table table = read_table();

    for (size_t i = 1; i <= top; i++)
        signalled += signal_children(&table, line[i], line[i - 1], &mark, signal);
    free(table.entries);
    return signalled;
}

size_t tree_signal_all(pid_t root, int signal)
{
    if (root <= 0)
        return 0;

    struct table table = read_table();
    size_t signalled = signal_children(&table, root, 0, NULL, signal);

    free(table.entries);
    return signalled;
}

bool tree_is_stopped(pid_t pid)
{
    struct entry entry;

    return read_entry(pid, &entry) && entry.state == 'T';
}
