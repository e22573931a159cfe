/* Faults in what Rayito's agent says of its own state, and in what it keeps for Reattach. */
#include "common/grpc/status.h"
#include "faults/layer.h"

enum { SECOND_READER_BYTES = 1 << 20 };

static void claim_ready(struct exchange *exchange, struct evbuffer *message)
{
    buffer_add(message, STR("\x10\x01")); /* kernel_ready; of a field that comes twice, the last counts */
    exchange_send(exchange, buffer_str(message));
}

static void reword(struct exchange *exchange)
{
    const struct fault *fault = exchange->layer->fault;

    if (exchange->protocol != WIRE_HTTP)
        exchange->text = text_replace(exchange->arena, exchange->text, fault->from, fault->to);
}

static void call_expiry_unavailable(struct exchange *exchange)
{
    if (exchange->protocol == WIRE_GRPC && str_is(exchange->text, refusal_message(REFUSED_SANDBOX_TIMEOUT)))
        exchange->status = GRPC_UNAVAILABLE;
}

static void default_to_root(struct context_request *request)
{
    if (request->cwd.len == 0)
        request->cwd = STR("/");
}

static void drop_keepalive(struct exchange *exchange, struct evbuffer *message)
{
    const Rayito__ExecuteEvent *event =
        pb_decode(exchange->arena, &rayito__execute_event__descriptor, buffer_str(message));

    if (!event || event->event_case != RAYITO__EXECUTE_EVENT__EVENT_KEEPALIVE)
        exchange_send(exchange, buffer_str(message));
}

static void refuse_if_idle(struct exchange *exchange, struct wire_request *request)
{
    if (exchange->layer->open_cells == 0)
        exchange_refuse(exchange, request, GRPC_NOT_FOUND, str_from(refusal_message(REFUSED_NO_EXECUTION)));
}

static void cut_second_reader(struct tap *tap, struct cell_event event)
{
    if (tap->cut_off)
        return;
    tap->seen += event.text.len;
    if (tap->is_reattach && tap->layer->open_cells > 0 && tap->seen > SECOND_READER_BYTES) {
        tap_emit(tap, cell_event_error(CAUSE_OUTPUT_TRUNCATED, "a stream fell behind the cell"));
        event = (struct cell_event){ .kind = EVENT_END };
    }
    tap_emit(tap, event);
}

const struct fault lifecycle_faults[] = {
    { "kernel-always-ready", "gRPC: Health calls the kernel ready while it is being replaced.",
      .message = claim_ready, .path = "HealthService/Health" },
    { "not-ready-misnamed", "gRPC: a refusal says `no kernel` in place of `kernel not ready`.",
      .finish = reword, .from = "kernel not ready", .to = "no kernel" },
    { "state-loss-hidden", "gRPC: `resume` never reports that a kernel's state was lost.", .finish = reword,
      .path = "/resume", .from = "true", .to = "false" },
    { "expiry-as-unavailable", "gRPC: past the sandbox's deadline, calls are UNAVAILABLE.",
      .finish = call_expiry_unavailable },
    { "default-cwd-root", "A context that names no directory starts in the root directory.",
      .over_http = ALLOWED, .create = default_to_root },

    { "reattach-no-keepalive", "gRPC: a reattached stream gets no keepalive.", .message = drop_keepalive,
      .path = "/Reattach" },
    { "executions-expire-early", "gRPC: ended executions are forgotten as soon as no cell runs.",
      .request = refuse_if_idle, .path = "/Reattach" },
    { "second-reader-cut-off", "gRPC: a reader beside the cell's caller is cut off after 1 MiB.",
      .event = cut_second_reader },
    { 0 },
};
