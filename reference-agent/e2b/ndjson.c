#include "e2b/ndjson.h"

#include <inttypes.h>
#include <string.h>

#include "common/clock.h"
#include "common/mem.h"
#include "common/utf8.h"

enum { SLICE_BYTES = 4096, MAX_ESCAPED_BYTES = sizeof("\\u0000") - 1 };

struct line {
    struct evbuffer *out;
    const struct flavor *flavor;
};

static void put(const struct line *line, const char *text)
{
    buffer_add(line->out, str_from(text));
}

static char *escape_unit(char *to, uint32_t unit)
{
    *to++ = '\\';
    *to++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[unit >> shift & 15];
    return to;
}

static char *escape_character(char *to, uint32_t code_point)
{
    static const char letters[128] = {
        ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't',
    };

    if (code_point > 0xffff)
        return escape_unit(escape_unit(to, 0xd7c0 + (code_point >> 10)), 0xdc00 + (code_point & 0x3ff));
    if (code_point >= COUNT(letters) || !letters[code_point])
        return escape_unit(to, code_point);
    *to++ = '\\';
    *to++ = letters[code_point];
    return to;
}

/* Whether eight bytes are all printable ASCII, with no quote or backslash. */
static bool is_plain(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 255;

    return !((word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) &
             ones * 0x80);
}

/* The SDKs' line readers need ASCII: httpx ends a line at U+0085, U+2028 and U+2029. With `is_json`, the
 * text is JSON already and only what is not ASCII changes. */
static void put_escaped(const struct line *line, struct str text, bool is_json)
{
    char escaped[SLICE_BYTES * MAX_ESCAPED_BYTES];

    while (text.len > 0) {
        struct str slice = utf8_prefix(text, SLICE_BYTES);
        const char *from = slice.ptr, *end = from + slice.len;
        char *to = escaped;

        while (from < end) {
            uint64_t word;
            uint32_t c = (unsigned char)*from;

            if (end - from >= 8 && (memcpy(&word, from, 8), is_plain(word))) {
                to = mempcpy(to, from, 8);
                from += 8;
            } else if (c >= 0x80 ? line->flavor->raw_utf8 : is_json || (c >= ' ' && c != '"' && c != '\\')) {
                *to++ = *from++;
            } else {
                from += c < 0x80 ? 1 : utf8_decode((struct str){ from, (size_t)(end - from) }, &c);
                to = escape_character(to, c);
            }
        }
        evbuffer_add(line->out, escaped, (size_t)(to - escaped));
        text = (struct str){ end, text.len - slice.len };
    }
}

static void put_string(const struct line *line, struct str text)
{
    put(line, "\"");
    put_escaped(line, text, false);
    put(line, "\"");
}

static void put_key(const struct line *line, const char *key)
{
    evbuffer_add_printf(line->out, ", \"%s\": ", key);
}

/* E2B shows the value 'a' as a, and its users' code relies on that. */
static struct str unquoted(struct str text)
{
    bool quoted =
        text.len >= 2 && (text.ptr[0] == '\'' || text.ptr[0] == '"') && text.ptr[text.len - 1] == text.ptr[0];

    return quoted ? (struct str){ text.ptr + 1, text.len - 2 } : text;
}

static void put_value(const struct line *line, const struct result_value *value)
{
    enum result_field field = value->field;

    if (value->is_json &&
        (field == RESULT_JSON || field == RESULT_CHART || field == RESULT_DATA || field == RESULT_EXTRA))
        put_escaped(line, value->text, true);
    else
        put_string(line, field == RESULT_TEXT ? unquoted(value->text) : value->text);
}

static void put_extra(const struct line *line, const struct cell_event *event)
{
    bool first = true;

    put_key(line, "extra");
    for (size_t i = 0; i < event->value_count; i++) {
        if (event->values[i].field != RESULT_EXTRA)
            continue;
        put(line, first ? "{" : ", ");
        put_string(line, event->values[i].mime);
        put(line, ": ");
        put_value(line, &event->values[i]);
        first = false;
    }
    put(line, !first ? "}" : line->flavor->null_fields ? "null" : "{}");
}

static void put_result(const struct line *line, const struct cell_event *event)
{
    static const char *const keys[] = {
#define X(id, name, mime) #name,
        RESULT_FIELDS(X)
#undef X
    };
    const struct result_value *fields[RESULT_EXTRA + 1] = { 0 };

    for (size_t i = 0; i < event->value_count; i++)
        fields[event->values[i].field] = &event->values[i];

    put(line, "{\"type\": \"result\"");
    for (size_t field = 0; field < COUNT(keys); field++) {
        if (fields[field] || line->flavor->null_fields)
            put_key(line, keys[field]);
        if (fields[field])
            put_value(line, fields[field]);
        else if (line->flavor->null_fields)
            put(line, "null");
    }
    put_extra(line, event);
    put(line, event->is_main ? ", \"is_main_result\": true}\n" : ", \"is_main_result\": false}\n");
}

static void put_error(const struct line *line, const struct cell_event *event)
{
    put(line, "{\"type\": \"error\", \"name\": ");
    put_string(line, event->name);
    put_key(line, "value");
    put_string(line, event->value);
    put(line, ", \"traceback\": \"");
    for (size_t i = 0; i < event->traceback_count; i++) {
        put(line, i > 0 ? "\\n" : "");
        put_escaped(line, event->traceback[i], false);
    }
    put(line, "\"}\n");
}

static void put_output(const struct line *line, const struct cell_event *event)
{
    char time[CLOCK_ISO_SIZE];

    clock_iso(event->unix_ns, time);
    put(line, event->kind == EVENT_STDOUT ? "{\"type\": \"stdout\", \"text\": "
                                          : "{\"type\": \"stderr\", \"text\": ");
    put_string(line, event->text);
    evbuffer_add_printf(line->out, ", \"timestamp\": \"%s\"}\n", time);
}

void ndjson_event(struct evbuffer *out, const struct flavor *flavor, const struct cell_event *event)
{
    static const char end[] = "{\"type\": \"end_of_execution\"}\n";
    const struct line line = { out, flavor };

    switch (event->kind) {
    case EVENT_STARTED:
        evbuffer_add_printf(out, "{\"type\": \"number_of_executions\", \"execution_count\": %" PRIu64 "}\n",
                            event->count);
        break;
    case EVENT_STDOUT:
    case EVENT_STDERR:
        put_output(&line, event);
        break;
    case EVENT_RESULT:
        put_result(&line, event);
        break;
    case EVENT_ERROR:
        put_error(&line, event);
        break;
    case EVENT_END:
        put(&line, end);
        break;
    case EVENT_REFUSED:
        put_error(&line, &(struct cell_event){ .name = STR("ExecutionAborted"),
                                               .value = str_from(refusal_message(event->refusal)) });
        put(&line, end);
        break;
    }
}

void ndjson_keepalive(struct evbuffer *out)
{
    buffer_add(out, STR("{\"type\": \"keepalive\"}\n"));
}
