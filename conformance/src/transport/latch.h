/* A flag that is set once, from any thread or a signal handler, and that poll() can wait for. */
#pragma once

#include <stdbool.h>

struct latch;

struct latch *latch_new(void);
/* Accepts NULL. */
void latch_free(struct latch *latch);
void latch_set(struct latch *latch);
/* False for NULL. */
bool latch_is_set(const struct latch *latch);
/* Readable once the latch is set; never read from it. -1 for NULL, which poll() skips. */
int latch_fd(const struct latch *latch);
