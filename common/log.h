#pragma once

#include "common/mem.h"

/* One line on stderr, after the program's name. Never pass it code, output, a variable or a token. */
void log_line(const char *format, ...) PRINTF(1, 2);
