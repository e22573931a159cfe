#include "kernels/message.h"

#include <string.h>

#include "common/buffer.h"
#include "common/scan.h"
#include "common/utf8.h"

/* The length of the CSI or OSC sequence at the start of `text`, or 0. */
static size_t ansi_length(struct str text)
{
    size_t at = 2;

    if (str_starts(text, "\033[")) {
        while (at < text.len && text.ptr[at] >= ' ' && text.ptr[at] < '@')
            at++;
        return at < text.len && text.ptr[at] >= '@' && text.ptr[at] <= '~' ? at + 1 : 0;
    }
    if (!str_starts(text, "\033]"))
        return 0;
    while (at < text.len && text.ptr[at] != '\a' && text.ptr[at] != '\033')
        at++;
    if (at < text.len && text.ptr[at] == '\a')
        return at + 1;
    return at + 1 < text.len && text.ptr[at + 1] == '\\' ? at + 2 : 0;
}

static struct str without_ansi(struct arena *arena, struct str text)
{
    if (text.len == 0 || !memchr(text.ptr, '\033', text.len))
        return text;

    char *plain = arena_alloc(arena, text.len, 1);
    size_t len = 0;

    for (size_t at = 0; at < text.len;) {
        size_t skip = text.ptr[at] == '\033' ? ansi_length((struct str){ text.ptr + at, text.len - at }) : 0;

        if (skip == 0)
            plain[len++] = text.ptr[at++];
        at += skip;
    }
    return (struct str){ plain, len };
}

static enum result_field field_of(struct str mime)
{
#define X(id, name, type) \
    if (str_is(mime, type)) \
        return RESULT_##id;
    RESULT_FIELDS(X)
#undef X
    return RESULT_EXTRA;
}

static size_t size_of(const struct result_value *value)
{
    return value->text.len + (value->field == RESULT_EXTRA ? value->mime.len : 0);
}

/* Drops the biggest value until the rest fit, and lists in `omitted` what it dropped. */
static size_t fit(struct result_value *values, size_t count, struct evbuffer *omitted)
{
    while (count > 0) {
        size_t biggest = 0, total = 0;

        for (size_t i = 0; i < count; i++) {
            total += size_of(&values[i]);
            biggest = size_of(&values[i]) > size_of(&values[biggest]) ? i : biggest;
        }

        const struct result_value *drop = &values[biggest];

        if (size_of(drop) <= RESULT_MAX_VALUE_BYTES && total <= RESULT_MAX_BYTES)
            break;
        buffer_add(omitted, drop->mime.len <= 255 ? drop->mime : STR("a value"));
        evbuffer_add_printf(omitted, ": %zu bytes; ", drop->text.len);
        memmove(&values[biggest], &values[biggest + 1], (--count - biggest) * sizeof(*values));
    }
    return count;
}

static bool read_result(struct arena *arena, struct str data, bool strip_ansi, struct cell_event *event)
{
    struct result_value *values = arena_alloc(arena, RESULT_MAX_VALUES + 1, sizeof(*values));
    struct evbuffer *omitted = buffer_new();
    size_t count = 0;

    for (struct str key, json; scan_next(&data, &key, &json); count++) {
        if (count == RESULT_MAX_VALUES) {
            evbuffer_add_printf(omitted, "all types after the first %d; ", RESULT_MAX_VALUES);
            break;
        }

        struct result_value *value = &values[count];

        value->mime = scan_text(arena, key);
        value->field = field_of(value->mime);
        value->text = scan_text(arena, json);
        value->is_json = !scan_is_string(json);
        if (strip_ansi && value->field == RESULT_TEXT)
            value->text = without_ansi(arena, value->text);
    }
    count = fit(values, count, omitted);

    size_t listed = evbuffer_get_length(omitted);
    const char *list = arena_adopt(arena, buffer_finish(omitted));

    if (listed > 0)
        values[count++] = (struct result_value){ .field = RESULT_EXTRA,
                                                 .mime = STR("rayito/omitted"),
                                                 .text = { list, listed - strlen("; ") } };
    event->kind = EVENT_RESULT;
    event->values = values;
    event->value_count = count;
    return count > 0;
}

static struct str text_at(struct arena *arena, struct str content, const char *key)
{
    struct str value = scan_get(content, key);

    return str_is(value, "null") ? STR("") : scan_text(arena, value);
}

/* An error must fit in one message of any dialect, or it would take the rest of the stream with it. */
static struct str shortened(struct arena *arena, struct str text, size_t max)
{
    if (text.len <= max)
        return text;

    struct str head = utf8_prefix(text, max);
    const char *note = arena_printf(arena, "... (%zu more bytes)", text.len - head.len);
    char *joined = arena_alloc(arena, head.len + strlen(note) + 1, 1);

    stpcpy(mempcpy(joined, head.ptr, head.len), note);
    return (struct str){ joined, head.len + strlen(note) };
}

static void read_error(struct arena *arena, struct str content, struct cell_event *event)
{
    struct str rest = scan_get(content, "traceback"), *lines = NULL;
    size_t room = ERROR_MAX_PART_BYTES;

    event->kind = EVENT_ERROR;
    event->name = shortened(arena, text_at(arena, content, "ename"), room);
    event->value = shortened(arena, text_at(arena, content, "evalue"), room);
    for (struct str json; room > 0 && scan_next(&rest, NULL, &json);) {
        struct str line = shortened(arena, without_ansi(arena, scan_text(arena, json)), room);

        PUSH(lines, event->traceback_count) = line;
        room -= line.len + sizeof(line) < room ? line.len + sizeof(line) : room;
    }
    event->traceback = arena_adopt(arena, lines);
}

static bool read_reply(struct arena *arena, struct str content, struct cell_event *event)
{
    struct str status = scan_get(content, "status");

    if (str_is(status, "\"error\""))
        read_error(arena, content, event);
    else if (str_starts(status, "\"abort"))
        *event = cell_event_error(CAUSE_ABORTED, "the kernel aborted the cell");
    return event->kind == EVENT_ERROR;
}

bool message_to_event(struct arena *arena, const char *type, struct str content, bool strip_ansi,
                      struct cell_event *event)
{
    *event = (struct cell_event){ .kind = EVENT_STARTED, .is_main = strcmp(type, "execute_result") == 0 };
    if (event->is_main || strcmp(type, "display_data") == 0 || strcmp(type, "update_display_data") == 0)
        return read_result(arena, scan_get(content, "data"), strip_ansi, event);
    if (strcmp(type, "execute_reply") == 0)
        return read_reply(arena, content, event);
    if (strcmp(type, "stream") == 0) {
        event->kind = str_is(scan_get(content, "name"), "\"stderr\"") ? EVENT_STDERR : EVENT_STDOUT;
        event->text = text_at(arena, content, "text");
        return event->text.len > 0;
    }
    if (strcmp(type, "error") == 0) {
        read_error(arena, content, event);
        return true;
    }
    if (strcmp(type, "execute_input") == 0) {
        str_to_u64(scan_get(content, "execution_count"), INT64_MAX, &event->count);
        return true;
    }
    return false;
}
