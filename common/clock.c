#include "common/clock.h"

#include <stdio.h>
#include <time.h>

static int64_t read_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

uint64_t clock_monotonic_ns(void)
{
    return (uint64_t)read_ns(CLOCK_MONOTONIC);
}

uint64_t clock_monotonic_ms(void)
{
    return clock_monotonic_ns() / 1000000;
}

int64_t clock_unix_ns(void)
{
    return read_ns(CLOCK_REALTIME);
}

struct timeval clock_timeval(uint64_t ms)
{
    return (struct timeval){ .tv_sec = (time_t)(ms / 1000), .tv_usec = (suseconds_t)(ms % 1000 * 1000) };
}

void clock_iso(int64_t unix_ns, char out[CLOCK_ISO_SIZE])
{
    time_t seconds = unix_ns / 1000000000;
    struct tm parts;
    size_t len = strftime(out, CLOCK_ISO_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));

    snprintf(out + len, CLOCK_ISO_SIZE - len, ".%06d+00:00", (int)(unix_ns % 1000000000 / 1000));
}
