#include "terminal/terminal.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/utf8.h"
#include "match/show.h"

enum { DEFAULT_COLUMNS = 100, MAX_COLUMNS = 120, MIN_FOLDED = 30, BAR_CELLS = 20 };

static bool progress_drawn;

static bool is_terminal(int fd)
{
    return isatty(fd) && !str_is(str_from(getenv("TERM")), "dumb");
}

static size_t columns(int fd)
{
    struct winsize size = { 0 };

    if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return DEFAULT_COLUMNS;
    return size.ws_col < MAX_COLUMNS ? size.ws_col : MAX_COLUMNS;
}

void say(enum tint tint, const char *format, ...)
{
    static const char *const codes[] = { "0", "1", "2", "1;31", "32", "33", "34" };
    struct arena *arena = arena_new();
    va_list args;

    va_start(args, format);
    const char *text = show_plain(arena, str_from(arena_adopt(arena, xvasprintf(format, args))));

    va_end(args);
    if (progress_drawn)
        fputs("\033[K", stderr);
    progress_drawn = false;
    if (tint != TINT_PLAIN && is_terminal(STDOUT_FILENO) && str_from(getenv("NO_COLOR")).len == 0)
        printf("\033[%sm%s\033[0m", codes[tint], text);
    else
        fputs(text, stdout);
    arena_free(arena);
}

void say_folded(enum tint tint, size_t indent, const char *text)
{
    size_t width =
        columns(STDOUT_FILENO) > indent + MIN_FOLDED ? columns(STDOUT_FILENO) - indent : MIN_FOLDED;
    struct str rest = str_trim(str_from(text));

    while (rest.len > width) {
        const char *gap = memrchr(rest.ptr, ' ', width + 1);

        gap = gap ? gap : memchr(rest.ptr, ' ', rest.len);
        if (!gap)
            break;
        say(tint, "%.*s\n%*s", (int)(gap - rest.ptr), rest.ptr, (int)indent, "");
        rest = (struct str){ gap + 1, rest.len - (size_t)(gap + 1 - rest.ptr) };
    }
    say(tint, "%.*s", (int)rest.len, rest.ptr);
    say(TINT_PLAIN, "\n");
}

void progress_show(size_t done, size_t total, const char *format, ...)
{
    if (!is_terminal(STDERR_FILENO) || total == 0)
        return;
    struct arena *arena = arena_new();
    int filled = (int)(BAR_CELLS * done / total);
    va_list args;

    va_start(args, format);
    const char *note = show_plain(arena, str_from(arena_adopt(arena, xvasprintf(format, args))));

    va_end(args);
    const char *line = arena_printf(arena, "[%-*.*s] %zu/%zu  %s", BAR_CELLS, filled,
                                    "====================", done, total, note);
    struct str shown = utf8_prefix(str_from(line), columns(STDERR_FILENO) - 1);

    /* The cursor goes back to the start, so that whatever else is written covers the line. */
    fflush(stdout);
    fprintf(stderr, "%.*s\033[K\r", (int)shown.len, shown.ptr);
    progress_drawn = true;
    arena_free(arena);
}
