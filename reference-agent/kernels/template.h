/* The {placeholders} of kernel files. */
#pragma once

#define FILL(text, ...) template_fill(text, (const char *const[]){ __VA_ARGS__, NULL })
/* `pairs` is placeholder, replacement, and so on until NULL. A replacement is not searched again, and
 * other braces stay. The caller frees the result. */
char *template_fill(const char *text, const char *const *pairs);
/* Every byte as \xHH, which no language's quotes can be broken by. The caller frees the result. */
char *template_escape(const char *bytes);
