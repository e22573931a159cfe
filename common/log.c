#include "common/log.h"

#include <errno.h>
#include <stdio.h>

void log_line(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *line = xvasprintf(format, args);
    va_end(args);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, line);
    free(line);
}
