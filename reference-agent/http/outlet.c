#include "http/outlet.h"

#include "common/json.h"
#include "common/mem.h"

const struct http_types http_json_types = { "application/json", "application/json", "application/json" };

struct http_outlet {
    struct outlet outlet;
    struct http_call *call; /* NULL once the client has gone */
    struct http_types types;
    bool streaming;
};

static struct http_outlet *self_of(struct outlet *outlet)
{
    return CONTAINER_OF(outlet, struct http_outlet, outlet);
}

static void send_message(struct outlet *outlet, struct evbuffer *message)
{
    struct http_outlet *self = self_of(outlet);

    if (self->call && !self->streaming)
        http_stream_start(self->call, self->types.success);
    self->streaming = true;
    if (self->call)
        http_stream_send(self->call, message);
    evbuffer_drain(message, evbuffer_get_length(message));
}

static void finish(struct outlet *outlet, int status, struct str text)
{
    struct http_outlet *self = self_of(outlet);
    const char *type = status < 300    ? self->types.success
                       : status == 422 ? self->types.unprocessable
                                       : self->types.failure;

    if (self->call && self->streaming)
        http_stream_end(self->call);
    else if (self->call)
        http_reply(self->call, status, status == 204 ? NULL : type, text);
    free(self);
}

static void cut(struct outlet *outlet)
{
    struct http_outlet *self = self_of(outlet);

    if (self->call)
        http_cut(self->call);
    free(self);
}

static size_t backlog(struct outlet *outlet)
{
    return self_of(outlet)->call ? http_stream_backlog(self_of(outlet)->call) : 0;
}

static void on_gone(void *outlet)
{
    self_of(outlet)->call = NULL;
    outlet_notify(outlet, OUTLET_HUNG_UP);
}

static void on_drained(void *outlet)
{
    outlet_notify(outlet, OUTLET_DRAINED);
}

struct outlet *http_outlet(struct http_call *call, struct wire *wire, enum wire_protocol protocol,
                           const struct http_types *types)
{
    struct http_outlet *self = NEW(struct http_outlet);
    struct wire_request request = {
        .protocol = protocol,
        .method = call->method,
        .path = call->path,
        .headers = evhttp_request_get_input_headers(call->request),
        .body = evhttp_request_get_input_buffer(call->request),
    };

    *self = (struct http_outlet){
        .outlet = { .send = send_message, .finish = finish, .cut = cut, .backlog = backlog },
        .call = call,
        .types = *types,
    };
    call->gone = on_gone;
    call->drained = on_drained;
    call->owner = &self->outlet;
    return wire_open(wire, &request, &self->outlet);
}

void outlet_finish_json(struct outlet *outlet, int status, json_t *body)
{
    struct evbuffer *text = buffer_new();

    json_append(text, must(body), 0);
    outlet->finish(outlet, status, buffer_str(text));
    evbuffer_free(text);
    json_decref(body);
}
