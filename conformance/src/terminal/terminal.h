/* Colour, and a line of progress that the output scrolls past. */
#pragma once

#include <stddef.h>

#include "common/mem.h"

enum tint { TINT_PLAIN, TINT_BOLD, TINT_DIM, TINT_RED, TINT_GREEN, TINT_YELLOW, TINT_BLUE };

/* Prints on stdout, with control characters but the newline escaped. Colour is for a terminal, unless
 * NO_COLOR is set. */
void say(enum tint tint, const char *format, ...) PRINTF(2, 3);
/* Says `text` from column `indent` on, where the cursor is, folded at spaces, and ends the line. */
void say_folded(enum tint tint, size_t indent, const char *text);
/* Draws the line on stderr if that is a terminal. The next say() wipes it. */
void progress_show(size_t done, size_t total, const char *format, ...) PRINTF(3, 4);
