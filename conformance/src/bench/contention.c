#include "bench/contention.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "common/clock.h"

/* A cell keeps few cores busy. The window spans many of the scheduler's time slices. */
enum { MAX_THREADS = 4, WINDOW_NS = 150000000 };

struct spinner {
    pthread_t thread;
    uint64_t end_ns;
    double used_ns;
};

static void *spin(void *arg)
{
    struct spinner *spinner = arg;
    struct timespec used;

    while (clock_monotonic_ns() < spinner->end_ns)
        continue;
    spinner->used_ns =
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0 ? used.tv_sec * 1e9 + used.tv_nsec : NAN;
    return NULL;
}

double contention_measure(void)
{
    struct spinner spinners[MAX_THREADS];
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_THREADS;
    int count = 0;
    uint64_t end_ns = clock_monotonic_ns() + WINDOW_NS;
    double used_ns = 0;

    for (; count < cores && count < MAX_THREADS; count++) {
        spinners[count].end_ns = end_ns;
        if (pthread_create(&spinners[count].thread, NULL, spin, &spinners[count]) != 0)
            break;
    }
    for (int i = 0; i < count; i++) {
        pthread_join(spinners[i].thread, NULL);
        used_ns += spinners[i].used_ns;
    }
    return used_ns > 0 ? fmax(count * (double)WINDOW_NS / used_ns, 1) : NAN;
}
