#include "transport/latch.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/log.h"

struct latch {
    atomic_bool is_set;
    int fd;
};

struct latch *latch_new(void)
{
    struct latch *latch = NEW(struct latch);

    latch->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (latch->fd < 0) {
        log_line("cannot make an eventfd: %s", strerror(errno));
        abort();
    }
    return latch;
}

void latch_free(struct latch *latch)
{
    if (!latch)
        return;
    close(latch->fd);
    free(latch);
}

void latch_set(struct latch *latch)
{
    if (!atomic_exchange(&latch->is_set, true))
        eventfd_write(latch->fd, 1);
}

bool latch_is_set(const struct latch *latch)
{
    return latch && atomic_load(&latch->is_set);
}

int latch_fd(const struct latch *latch)
{
    return latch ? latch->fd : -1;
}
