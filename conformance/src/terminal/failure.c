/* The story of a failed case. */
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "common/utf8.h"
#include "terminal/display.h"
#include "terminal/terminal.h"

enum { SOURCE_BYTES = 110, EXCHANGE_LINES = 14, EARLIER_STEPS = 3, EARLIER_LINES = 6, TEXT_COLUMN = 4 };

static const char *text_of(const json_t *object, const char *key)
{
    return json_get_str(object, key).ptr;
}

/* Takes the first line off `*text`. */
static struct str next_line(struct str *text)
{
    const char *end = memchr(text->ptr, '\n', text->len);
    struct str line = { text->ptr, end ? (size_t)(end - text->ptr) : text->len };
    size_t taken = line.len + (end != NULL);

    *text = (struct str){ text->ptr + taken, text->len - taken };
    return line;
}

static void show_source(const char *path, int number)
{
    struct str rest = { 0 }, line = STR("");
    char *bytes = file_read(path, YAML_MAX_BYTES, &rest.len);

    rest.ptr = bytes;
    for (int i = 0; bytes && i < number; i++)
        line = str_trim(next_line(&rest));
    struct str shown = utf8_prefix(line, SOURCE_BYTES);

    say(TINT_BLUE, "    %s:%d\n", path, number);
    if (shown.len > 0 && !str_has_nul(shown))
        say(TINT_DIM, "      | %.*s%s\n", (int)shown.len, shown.ptr, shown.len < line.len ? "..." : "");
    free(bytes);
}

static void show_mismatch(const json_t *result, const json_t *failure)
{
    const json_t *clause = json_object_get(json_object_get(result, "clauses"), text_of(failure, "clause"));
    bool required = str_is(json_get_str(failure, "level"), "must");

    say(TINT_BOLD, "\n    %s %s", required ? "MUST" : "SHOULD", text_of(failure, "clause"));
    say(TINT_RED, "%s%s\n", failure_harm(failure) ? ", harm: " : "", text_of(failure, "harm"));
    say(TINT_PLAIN, "%*s", TEXT_COLUMN, "");
    say_folded(TINT_PLAIN, TEXT_COLUMN, text_of(clause, "text"));
    show_source(text_of(failure, "file"), (int)json_integer_value(json_object_get(failure, "line")));
    say(TINT_PLAIN, "    step %s, %s\n      expected  ", text_of(failure, "step"), text_of(failure, "field"));
    say(TINT_GREEN, "%s", text_of(failure, "expected"));
    say(TINT_PLAIN, "\n      observed  ");
    say(TINT_RED, "%s", text_of(failure, "observed"));
    say(TINT_PLAIN, "\n");
    if (json_object_get(failure, "means")) {
        say(TINT_PLAIN, "      so        ");
        say_folded(TINT_BOLD, strlen("      so        "), text_of(failure, "means"));
    }
}

/* Of a long exchange, its start and its end. */
static void show_exchange(const json_t *step, size_t most)
{
    struct str rest = json_get_str(step, "exchange");
    enum tint tint = json_is_true(json_object_get(step, "failed")) ? TINT_PLAIN : TINT_DIM;
    size_t count = 0;

    for (struct str all = rest; all.len > 0; count++)
        next_line(&all);
    for (size_t i = 0; i < count; i++) {
        struct str line = next_line(&rest);

        if (count <= most + 1 || i < most / 2 || i >= count - most / 2)
            say(tint, "    %-6s %.*s\n", i == 0 ? text_of(step, "step") : "", (int)line.len, line.ptr);
        else if (i == most / 2)
            say(TINT_DIM, "           ... %zu more lines\n", count - most);
    }
}

static bool fails_within(const json_t *steps, size_t from, size_t count)
{
    for (size_t i = from; i < from + count; i++)
        if (json_is_true(json_object_get(json_array_get(steps, i), "failed")))
            return true;
    return false;
}

void display_failure(const json_t *result, const json_t *entry)
{
    const json_t *failures = json_object_get(entry, "failures"), *steps = json_object_get(entry, "steps");

    say(TINT_PLAIN, "%*s", TEXT_COLUMN, "");
    say_folded(TINT_PLAIN, TEXT_COLUMN, text_of(entry, "title"));
    for (size_t i = 0; i < json_array_size(failures); i++)
        show_mismatch(result, json_array_get(failures, i));
    say(TINT_PLAIN, "\n");
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (fails_within(steps, i, EARLIER_STEPS + 1))
            show_exchange(json_array_get(steps, i),
                          fails_within(steps, i, 1) ? EXCHANGE_LINES : EARLIER_LINES);
    say(TINT_DIM, "\n    rerun: ");
    say(TINT_PLAIN, "%s\n\n", text_of(entry, "rerun"));
}
