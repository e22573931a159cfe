/* Runs a fault's hooks between a dialect and the wire. */
#include <string.h>

#include "common/json.h"
#include "faults/layer.h"

static struct exchange *exchange_of(struct outlet *outlet)
{
    return CONTAINER_OF(outlet, struct exchange, outlet);
}

void exchange_send(struct exchange *exchange, struct str message)
{
    struct evbuffer *copy = buffer_new();

    buffer_add(copy, message);
    if (exchange->inner)
        exchange->inner->send(exchange->inner, copy);
    evbuffer_free(copy);
}

bool exchange_is_grpc(const struct exchange *exchange)
{
    return exchange->protocol == WIRE_GRPC;
}

void request_set_body(struct wire_request *request, struct str body)
{
    evbuffer_drain(request->body, evbuffer_get_length(request->body));
    buffer_add(request->body, body);
}

struct str exchange_encode(struct exchange *exchange, const ProtobufCMessage *message)
{
    struct evbuffer *out = buffer_new();

    pb_encode(out, message);
    struct str bytes = text_join(exchange->arena, buffer_str(out), STR(""));
    evbuffer_free(out);
    return bytes;
}

bool exchange_is_event(const struct exchange *exchange, struct evbuffer *message, int field, const char *type)
{
    struct str bytes = buffer_str(message);

    if (!exchange->carries_cell || exchange_is_grpc(exchange))
        return exchange->carries_cell && bytes.len > 0 && bytes.ptr[0] >> 3 == field;

    json_t *event = json_parse(bytes, NULL);
    bool matches = str_is(json_get_str(event, "type"), type);
    json_decref(event);
    return matches;
}

bool exchange_is_end(const struct exchange *exchange, struct evbuffer *message)
{
    return exchange_is_event(exchange, message, RAYITO__EXECUTE_EVENT__EVENT_END, "end_of_execution");
}

void exchange_refuse(struct exchange *exchange, struct wire_request *request, int status, struct str text)
{
    evbuffer_prepend(request->body, "\x07", 1); /* neither JSON nor protobuf starts so */
    exchange->overruled = true;
    exchange->status = status;
    exchange->text = text_join(exchange->arena, text, STR(""));
}

static void send_message(struct outlet *outlet, struct evbuffer *message)
{
    struct exchange *exchange = exchange_of(outlet);

    if (exchange->inner && exchange->layer->fault->message)
        exchange->layer->fault->message(exchange, message);
    else if (exchange->inner)
        exchange->inner->send(exchange->inner, message);
    evbuffer_drain(message, evbuffer_get_length(message));
}

static void exchange_free(struct exchange *exchange)
{
    arena_free(exchange->arena);
    free(exchange);
}

static void finish(struct outlet *outlet, int status, struct str text)
{
    struct exchange *exchange = exchange_of(outlet);

    if (!exchange->overruled) {
        exchange->status = status;
        exchange->text = text;
    }
    if (exchange->inner && exchange->layer->fault->finish)
        exchange->layer->fault->finish(exchange);
    if (exchange->inner)
        exchange->inner->finish(exchange->inner, exchange->status, exchange->text);
    exchange_free(exchange);
}

static void cut(struct outlet *outlet)
{
    struct exchange *exchange = exchange_of(outlet);

    if (exchange->inner)
        exchange->inner->cut(exchange->inner);
    exchange_free(exchange);
}

static size_t backlog(struct outlet *outlet)
{
    struct exchange *exchange = exchange_of(outlet);

    return exchange->inner ? exchange->inner->backlog(exchange->inner) : 0;
}

static void pass_news(void *exchange, enum outlet_news news)
{
    outlet_notify(&((struct exchange *)exchange)->outlet, news);
}

static bool ends_with(const char *path, const char *end)
{
    return strlen(path) >= strlen(end) && strcmp(path + strlen(path) - strlen(end), end) == 0;
}

static struct outlet *open_exchange(struct wire *wire, struct wire_request *request, struct outlet *outlet)
{
    struct layer *layer = CONTAINER_OF(wire, struct layer, wire);
    const struct fault *fault = layer->fault;
    const char *path = request->path;

    outlet = wire_open(layer->inner_wire, request, outlet);
    if ((!fault->request && !fault->message && !fault->finish) ||
        (fault->path && !ends_with(path, fault->path)))
        return outlet;

    struct exchange *exchange = NEW(struct exchange);
    *exchange = (struct exchange){
        .outlet = { .send = send_message, .finish = finish, .cut = cut, .backlog = backlog },
        .inner = outlet,
        .layer = layer,
        .arena = arena_new(),
        .protocol = request->protocol,
        .carries_cell =
            ends_with(path, "/execute") || ends_with(path, "/Execute") || ends_with(path, "/Reattach"),
    };
    exchange->body = text_join(exchange->arena, buffer_str(request->body), STR(""));
    outlet->notify = pass_news;
    outlet->writer = exchange;
    if (fault->request)
        fault->request(exchange, request);
    return &exchange->outlet;
}

void layer_wrap_wire(struct layer *layer, struct wire *inner)
{
    layer->inner_wire = inner;
    layer->wire.open = open_exchange;
}
