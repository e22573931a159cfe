/* Differences that the real SDKs accept, and that must therefore fail no run. */
#include <event2/http.h>

#include "common/utf8.h"
#include "faults/layer.h"

enum { CREATED = 201, SMALL_CHUNK_BYTES = 4096 };

static void send_count_last(struct exchange *exchange, struct evbuffer *message)
{
    if (exchange_is_event(exchange, message, RAYITO__EXECUTE_EVENT__EVENT_STARTED, "number_of_executions")) {
        exchange->kept = text_join(exchange->arena, buffer_str(message), STR(""));
        exchange_send(exchange, STR("")); /* the headers go all the same */
        return;
    }
    if (exchange->kept.len > 0 && exchange_is_end(exchange, message))
        exchange_send(exchange, exchange->kept);
    exchange_send(exchange, buffer_str(message));
}

static void note_creation(struct exchange *exchange, struct wire_request *request)
{
    exchange->added = str_is(str_from(request->method), "POST");
}

static void answer_created(struct exchange *exchange)
{
    if (exchange->added && exchange->status == HTTP_OK)
        exchange->status = CREATED;
}

static void answer_no_content(struct exchange *exchange)
{
    if (exchange->protocol == WIRE_HTTP && exchange->status == HTTP_OK && str_is(exchange->text, "null")) {
        exchange->status = HTTP_NOCONTENT;
        exchange->text = STR("");
    }
}

/* A short chunk goes as two halves, and a long one in small pieces. */
static void split_output(struct tap *tap, struct cell_event event)
{
    struct str rest = event.text;

    while ((event.kind == EVENT_STDOUT || event.kind == EVENT_STDERR) &&
           (event.text = utf8_prefix(rest, rest.len > SMALL_CHUNK_BYTES ? SMALL_CHUNK_BYTES : rest.len / 2))
                   .len > 0) {
        tap_emit(tap, event);
        rest = (struct str){ rest.ptr + event.text.len, rest.len - event.text.len };
        if (event.text.len < SMALL_CHUNK_BYTES / 2)
            break;
    }
    event.text = rest;
    tap_emit(tap, event);
}

static void add_keepalive(struct exchange *exchange, struct evbuffer *message)
{
    if (evbuffer_get_length(message) > 0)
        exchange_send(exchange, STR("{\"type\":\"keepalive\"}\n"));
    exchange_send(exchange, buffer_str(message));
}

const struct fault legal_faults[] = {
    { "count-last", "Legal: HTTP: the count comes just before the end event.", .message = send_count_last,
      .path = "/execute" },
    { "created-201", "Legal: HTTP: a new context comes with the status 201.", .request = note_creation,
      .finish = answer_created, .path = "/contexts" },
    { "done-204", "Legal: HTTP: a restart or removal is answered with 204.", .finish = answer_no_content },
    { "output-rechunked", "Legal: each chunk of output is split.", .event = split_output },
    { "keepalive-chatty", "Legal: HTTP: a keepalive comes before each event.", .message = add_keepalive,
      .path = "/execute" },
    { 0 },
};
