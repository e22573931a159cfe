#include "transport/exchange.h"

#include <inttypes.h>

#include "common/buffer.h"
#include "common/utf8.h"
#include "transport/secrets.h"

enum { HEAD_LINES = 20, TAIL_LINES = 12, MAX_TEXT_BYTES = 240, MAX_ENVS_SHOWN = 6 };

struct exchange {
    const struct endpoint *endpoint;
    struct evbuffer *lines[HEAD_LINES + TAIL_LINES]; /* the tail is a ring */
    size_t count;
};

static size_t slot_of(size_t line)
{
    return line < HEAD_LINES ? line : HEAD_LINES + (line - HEAD_LINES) % TAIL_LINES;
}

/* Control characters, and those that break lines or reorder text. */
static bool needs_escape(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static void add_escaped(struct evbuffer *line, struct str text)
{
    size_t copied = 0;

    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t c;

        len = utf8_decode((struct str){ text.ptr + at, text.len - at }, &c);
        if (!needs_escape(c))
            continue;
        buffer_add(line, (struct str){ text.ptr + copied, at - copied });
        copied = at + len;
        if (c == '\n')
            buffer_add(line, STR("\\n"));
        else
            evbuffer_add_printf(line, c < 0x80 ? "\\x%02x" : "\\u%04x", c);
    }
    buffer_add(line, (struct str){ text.ptr + copied, text.len - copied });
}

static struct evbuffer *last_line(struct exchange *exchange)
{
    return exchange->lines[slot_of(exchange->count - 1)];
}

static void add_text(struct exchange *exchange, struct str text)
{
    struct evbuffer *hidden = buffer_new(), *repaired = buffer_new();
    size_t taken = secrets_hide(hidden, exchange->endpoint, text, MAX_TEXT_BYTES);

    utf8_repair(repaired, buffer_str(hidden));
    add_escaped(last_line(exchange), buffer_str(repaired));
    if (taken < text.len)
        evbuffer_add_printf(last_line(exchange), "... (%zu bytes)", text.len);
    evbuffer_free(hidden);
    evbuffer_free(repaired);
}

void exchange_line(struct exchange *exchange, char mark, uint64_t at_ns, struct str text)
{
    if (!exchange)
        return;

    struct evbuffer **line = &exchange->lines[slot_of(exchange->count++)];

    if (*line)
        evbuffer_free(*line);
    *line = buffer_new();
    evbuffer_add_printf(*line, "%c %7.3fs ", mark, (double)at_ns / 1e9);
    add_text(exchange, text);
}

void exchange_quote(struct exchange *exchange, const char *label, struct str text)
{
    if (!exchange || !text.ptr)
        return;
    evbuffer_add_printf(last_line(exchange), " %s%s\"", label, *label ? " " : "");
    add_text(exchange, text);
    buffer_add(last_line(exchange), STR("\""));
}

static void describe_envs(struct exchange *exchange, const struct step *step)
{
    for (size_t i = 0; i < step->env_count && i < MAX_ENVS_SHOWN; i++) {
        exchange_quote(exchange, "env", step->envs[i].name);
        exchange_quote(exchange, "=", step->envs[i].value);
    }
    if (step->env_count > MAX_ENVS_SHOWN)
        evbuffer_add_printf(last_line(exchange), " and %zu more", step->env_count - MAX_ENVS_SHOWN);
}

struct exchange *exchange_new(const struct endpoint *endpoint, const struct step *step)
{
    static const char *const token_remarks[] = {
        [TOKEN_RIGHT] = "",
        [TOKEN_MISSING] = " (no token)",
        [TOKEN_WRONG] = " (wrong token)",
        [TOKEN_MALFORMED] = " (malformed token)",
    };
    struct exchange *exchange = NEW(struct exchange);

    exchange->endpoint = endpoint;
    exchange_line(exchange, '>', 0, str_from(operation_name(step->op)));
    if (step->name)
        exchange_quote(exchange, "", str_from(step->name));
    exchange_quote(exchange, "", step->code);
    exchange_quote(exchange, "language", step->language);
    exchange_quote(exchange, "context", step->context);
    exchange_quote(exchange, "execution", step->execution);
    exchange_quote(exchange, "cwd", step->cwd);
    exchange_quote(exchange, "body", step->body);
    describe_envs(exchange, step);

    struct evbuffer *line = last_line(exchange);

    if (step->op == OP_REATTACH)
        evbuffer_add_printf(line, " from_seq %" PRIu64, step->from_seq);
    if (step->timeout_ms)
        evbuffer_add_printf(line, " timeout %" PRIu64 " ms", step->timeout_ms);
    evbuffer_add_printf(line, "%s%s", token_remarks[step->token],
                        step->unknown_field ? " (unknown field)" : "");
    return exchange;
}

const char *exchange_finish(struct exchange *exchange, struct arena *arena)
{
    if (!exchange)
        return "";

    struct evbuffer *text = buffer_new();
    size_t left_out = exchange->count > COUNT(exchange->lines) ? exchange->count - COUNT(exchange->lines) : 0;

    for (size_t i = 0; i < exchange->count; i++) {
        if (i == HEAD_LINES && left_out > 0) {
            evbuffer_add_printf(text, "* %zu lines left out\n", left_out);
            i += left_out;
        }
        evbuffer_add_buffer(text, exchange->lines[slot_of(i)]);
        evbuffer_free(exchange->lines[slot_of(i)]);
        buffer_add(text, STR("\n"));
    }
    free(exchange);
    return arena_adopt(arena, buffer_finish(text));
}
