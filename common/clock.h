#pragma once

#include <stdint.h>
#include <sys/time.h>

uint64_t clock_monotonic_ns(void);
uint64_t clock_monotonic_ms(void);
int64_t clock_unix_ns(void);
struct timeval clock_timeval(uint64_t ms);

enum { CLOCK_ISO_SIZE = sizeof("2000-01-01T00:00:00.000000+00:00") };
/* ISO 8601 in UTC, to the microsecond. */
void clock_iso(int64_t unix_ns, char out[CLOCK_ISO_SIZE]);
