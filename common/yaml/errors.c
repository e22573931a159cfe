/* A file's errors: all that are worth telling, in the order of their lines. */
#include "common/yaml/errors.h"

#include <ctype.h>
#include <string.h>

struct yaml_error {
    struct yaml place;   /* a copy, since a node may lie on the stack */
    const char *message; /* NULL for a value that is only excused */
    bool missing_key;
    struct yaml_error *next;
};

/* By position, since the rows of a case each have their own copy of a node. */
static bool same_place(const struct yaml *a, const struct yaml *b)
{
    return a->file == b->file && a->line == b->line && a->column == b->column && a->kind == b->kind;
}

static bool adds_nothing(const struct yaml_file *file, const struct yaml_error *error)
{
    if (file->closed || (!file->parsed && file->error))
        return true;
    for (const struct yaml_error *old = file->errors; old; old = old->next)
        if (same_place(&old->place, &error->place) &&
            (!old->missing_key || !error->missing_key || strcmp(old->message, error->message) == 0))
            return true;
    return false;
}

static void rewrite_text(struct yaml_file *file)
{
    char *text = NULL;

    file->error_count = 0;
    for (const struct yaml_error *error = file->errors; error; error = error->next) {
        if (!error->message)
            continue;
        char *longer = xasprintf("%s%s%s", text ? text : "", text ? "\n" : "", error->message);

        free(text);
        text = longer;
        file->error_count++;
    }
    file->error = arena_adopt(file->arena, must(text));
    file->closed = file->error_count == YAML_MAX_ERRORS;
    if (file->closed)
        file->error = arena_printf(file->arena, "%s\n%s: only its first %d errors are shown", file->error,
                                   file->path, YAML_MAX_ERRORS);
}

static void record(struct yaml_file *file, struct yaml_error error)
{
    struct yaml_error **link = &file->errors;

    if (adds_nothing(file, &error))
        return;
    while (*link && ((*link)->place.file != error.place.file || (*link)->place.line <= error.place.line))
        link = &(*link)->next;
    error.next = *link;
    *link = ARENA_NEW(file->arena, struct yaml_error);
    **link = error;
    if (error.message)
        rewrite_text(file);
    if (file->includer)
        record(file->includer, error);
}

static void fail(const struct yaml *node, const char *what, bool missing_key)
{
    char *message = arena_printf(node->file->arena, "%s:%d: %s", node->file->path, node->line, what);

    /* The message quotes the file and is shown on a terminal. */
    for (char *at = message; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    record(node->file, (struct yaml_error){ .place = *node, .message = message, .missing_key = missing_key });
}

bool yaml_is_told(const struct yaml *node)
{
    return adds_nothing(node->file, &(struct yaml_error){ .place = *node });
}

void yaml_excuse(const struct yaml *node)
{
    if (node)
        record(node->file, (struct yaml_error){ .place = *node });
}

void yaml_fail_missing(const struct yaml *map, const char *key)
{
    char *what = xasprintf("'%s' is missing", key);

    fail(map, what, true);
    free(what);
}

void yaml_fail(const struct yaml *node, const char *format, ...)
{
    if (!node || yaml_is_told(node))
        return;
    va_list args;

    va_start(args, format);
    char *what = xvasprintf(format, args);

    va_end(args);
    fail(node, what, false);
    free(what);
}
