/* What to tell someone who gave a name that does not exist. Each `names` is ended by NULL. */
#pragma once

/* The one of `names` that `word` may be a slip for; NULL if none is close. */
const char *spelling_nearest(const char *word, const char *const *names);

/* The end of a message: "; did you mean 'NAME'?" if a name is close, else " (one of: A, B)" if the names
 * fit, else nothing. */
struct hint {
    char text[640];
};
struct hint spelling_hint(const char *word, const char *const *names);
