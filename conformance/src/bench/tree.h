/* A local process and its descendants, as /proc shows them. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum tree_scope { ROOT_ONLY, WHOLE_TREE };

enum memory_kind {
    ROOT_RESIDENT,
    TREE_PROPORTIONAL, /* a page that processes share is split among them, outsiders included */
    TREE_ANONYMOUS,    /* the same without files' pages, so that outsiders do not change it */
};

/* 0 if /proc does not say. */
uint64_t tree_memory_bytes(pid_t root, enum memory_kind kind);
/* CPU time so far of the processes that live now. */
uint64_t tree_cpu_ns(pid_t root, enum tree_scope scope);
/* Waits, for a second at most, until the tree has all but stopped using the CPU. */
void tree_settle(pid_t root);
/* The files that the tree has mapped, as the keys of an object. */
json_t *tree_mapped_files(pid_t root);

/* Asks Linux to drop from the page cache the files that are keys of `files`. It keeps what any process
 * has mapped, so this returns false if more than a tenth of the bytes stayed. */
bool evict_files(json_t *files);
