#include "report/escape.h"

#include <string.h>

#include "common/buffer.h"
#include "common/utf8.h"

/* Writes a character and returns true, or leaves it to the caller. */
typedef bool special_fn(struct evbuffer *out, uint32_t character, const char *with);

/* Also what XML forbids, and what ends a line or turns its direction without being seen. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

static void escape(struct evbuffer *out, struct str text, special_fn *special, const char *with)
{
    struct evbuffer *repaired = buffer_new();

    utf8_repair(repaired, text);
    for (struct str rest = buffer_str(repaired); rest.len > 0;) {
        uint32_t c;
        size_t len = utf8_decode(rest, &c);

        if (!special(out, c, with)) {
            if (c == '\n')
                buffer_add(out, STR("\\n"));
            else if (is_control(c))
                evbuffer_add_printf(out, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
            else
                evbuffer_add(out, rest.ptr, len);
        }
        rest = (struct str){ rest.ptr + len, rest.len - len };
    }
    evbuffer_free(repaired);
}

static bool is_among(uint32_t c, const char *set)
{
    return c > 0 && c < 0x80 && strchr(set, (int)c);
}

static bool as_reference(struct evbuffer *out, uint32_t c, const char *set)
{
    return is_among(c, set) && evbuffer_add_printf(out, "&#%u;", c) > 0;
}

static bool with_backslash(struct evbuffer *out, uint32_t c, const char *set)
{
    return is_among(c, set) && evbuffer_add_printf(out, "\\%c", (int)c) > 0;
}

static bool indent_lines(struct evbuffer *out, uint32_t c, const char *indent)
{
    return is_among(c, "\n\t") && evbuffer_add_printf(out, "%c%s", (int)c, c == '\n' ? indent : "") > 0;
}

void escape_xml(struct evbuffer *out, struct str text)
{
    escape(out, text, as_reference, "<>&\"'\n\t");
}

void escape_markdown(struct evbuffer *out, struct str text)
{
    escape(out, text, with_backslash, "\\`*_[]<>|&~#$@!");
}

void escape_line(struct evbuffer *out, struct str text)
{
    escape(out, text, with_backslash, "");
}

void escape_tap(struct evbuffer *out, struct str text)
{
    escape(out, text, with_backslash, "\\#");
}

void escape_block(struct evbuffer *out, struct str text, const char *indent)
{
    if (text.len > 0 && text.ptr[text.len - 1] == '\n')
        text.len--;
    buffer_add(out, str_from(indent));
    escape(out, text, indent_lines, indent);
    buffer_add(out, STR("\n"));
}
