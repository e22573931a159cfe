#include "target/interrupt.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/mem.h"

static struct latch *latch;
static atomic_int signal_count;

static void on_signal(int number)
{
    static const char notice[] = "\ncellcheck: cleaning up; a third Ctrl-C leaves at once\n";
    int cause = errno, count = ++signal_count;

    latch_set(latch);
    if (count == 2) {
        UNUSED ssize_t written = write(STDERR_FILENO, notice, sizeof(notice) - 1);
    }
    if (count >= 3)
        _exit(128 + number);
    errno = cause;
}

void interrupt_watch(void)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
    struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART }, before;

    latch = latch_new();
    for (size_t i = 0; i < COUNT(numbers); i++) {
        sigaction(numbers[i], NULL, &before);
        /* nohup asks for a run to outlive its terminal. */
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

struct latch *interrupt_latch(void)
{
    return latch;
}

bool interrupted(void)
{
    return latch_is_set(latch);
}

bool latch_wait(const struct latch *one, const struct latch *other, uint64_t ms)
{
    struct pollfd watched[] = { { latch_fd(one), POLLIN, 0 }, { latch_fd(other), POLLIN, 0 } };
    uint64_t deadline_ms = clock_monotonic_ms() + ms;

    for (uint64_t now_ms; (now_ms = clock_monotonic_ms()) < deadline_ms;)
        if (poll(watched, COUNT(watched),
                 deadline_ms - now_ms > INT_MAX ? INT_MAX : (int)(deadline_ms - now_ms)) > 0)
            break;
    return latch_is_set(one) || latch_is_set(other);
}
