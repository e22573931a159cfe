#include "kernels/client.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/queue.h>

#include "common/buffer.h"
#include "common/bytes.h"
#include "common/clock.h"
#include "common/log.h"
#include "common/scan.h"
#include "jupyter/message.h"
#include "jupyter/socket.h"
#include "kernels/message.h"
#include "kernels/template.h"

#define BARRIER_MIME "cellcheck/barrier"

enum { GREET_AGAIN_MS = 1, FIRST_NUDGE_MS = 20, NUDGE_AGAIN_MS = 1000 };

enum purpose { FOR_CELL, FOR_SETUP, FOR_VARIABLES, FOR_RESEED };

struct request {
    STAILQ_ENTRY(request) link;
    enum purpose purpose;
    json_t *content, *metadata;
};

/* The request that the kernel has now. */
struct turn {
    bool open;
    enum purpose purpose;
    char id[JUPYTER_ID_SIZE], probe_id[JUPYTER_ID_SIZE];
    uint64_t count;
    bool started, replied, idle, marked;
    bool failed, error_seen;
    bool lost_reply, lost_message;
};

struct client {
    const struct kernel_spec *spec;
    const struct client_callbacks *callbacks;
    void *arg;
    struct jupyter_session session;
    struct jupyter_socket *shell, *iopub, *control;
    struct event *nudge;
    char secret[sizeof("x0123456789abcdef")];

    bool shell_heard, iopub_heard, greeted, complained;
    unsigned interrupts_unanswered;
    STAILQ_HEAD(, request) waiting;
    struct turn turn;
};

static void nudge_in(struct client *client, uint64_t ms)
{
    struct timeval wait = clock_timeval(ms);

    evtimer_add(client->nudge, &wait);
}

static void send_on(struct client *client, struct jupyter_socket *socket, struct jupyter_draft draft,
                    char *id)
{
    jupyter_socket_send(socket, jupyter_build(&client->session, draft, id));
}

static json_t *execute_content(const struct client *client, struct str code, bool silent)
{
    /* With stop_on_error, ipykernel would abort a cell that arrives just after an error. */
    return must(json_pack("{so sb sb s{} sb sb}", "code", json_text(code), "silent", silent, "store_history",
                          !silent, "user_expressions", "allow_stdin", false, "stop_on_error",
                          !client->spec->repairs));
}

static json_t *snippet_content(const struct client *client, const char *snippet)
{
    char count[24];

    snprintf(count, sizeof(count), "%" PRIu64, client->turn.count);

    char *code = FILL(snippet, "{secret}", client->secret, "{count}", count);
    json_t *content = execute_content(client, str_from(code), true);

    free(code);
    return content;
}

static void send_next(struct client *client)
{
    struct request *request = STAILQ_FIRST(&client->waiting);

    /* An interrupt that is still on its way would hit the next request. */
    if (!request || !client->greeted || client->turn.open || client->interrupts_unanswered > 0)
        return;
    STAILQ_REMOVE_HEAD(&client->waiting, link);
    client->turn = (struct turn){
        .open = true,
        .purpose = request->purpose,
        .marked = request->purpose != FOR_CELL || !client->spec->barrier,
    };
    if (request->purpose == FOR_CELL)
        client->callbacks->sending(client->arg);
    send_on(client, client->shell,
            (struct jupyter_draft){
                .type = "execute_request", .content = request->content, .metadata = request->metadata },
            client->turn.id);
    free(request);
}

static void enqueue(struct client *client, enum purpose purpose, json_t *content, json_t *metadata)
{
    struct request *request = NEW(struct request);

    *request = (struct request){ .purpose = purpose, .content = content, .metadata = metadata };
    STAILQ_INSERT_TAIL(&client->waiting, request, link);
    send_next(client);
}

static void enqueue_set_vars(struct client *client, const struct vars *vars)
{
    struct evbuffer *lines = buffer_new();

    for (size_t i = 0; i < vars->count; i++) {
        char *name = template_escape(vars->items[i].name), *value = template_escape(vars->items[i].value);
        char *line = FILL(client->spec->set_var, "{name}", name, "{value}", value);

        evbuffer_add_printf(lines, "%s%s", i > 0 ? "\n" : "", line);
        free(name);
        free(value);
        free(line);
    }

    char *snippet = buffer_finish(lines);

    enqueue(client, FOR_VARIABLES, snippet_content(client, snippet), NULL);
    free(snippet);
}

static json_t *vars_metadata(const struct vars *vars)
{
    json_t *env = json_object();

    for (size_t i = 0; i < vars->count; i++)
        json_object_set_new(env, vars->items[i].name, json_text(str_from(vars->items[i].value)));
    return json_pack("{so}", "cellcheck_env", env);
}

void client_execute(struct client *client, struct str code, const struct vars *vars)
{
    bool by_metadata = vars->count > 0 && client->spec->vars_in_metadata;
    bool by_snippets = vars->count > 0 && !by_metadata;

    if (by_snippets)
        enqueue_set_vars(client, vars);
    enqueue(client, FOR_CELL, execute_content(client, code, false), by_metadata ? vars_metadata(vars) : NULL);
    if (by_snippets)
        enqueue(client, FOR_VARIABLES, snippet_content(client, client->spec->restore_vars), NULL);
}

void client_reseed(struct client *client)
{
    if (client->spec->reseed)
        enqueue(client, FOR_RESEED, snippet_content(client, client->spec->reseed), NULL);
}

bool client_cell_answered(const struct client *client)
{
    return client->turn.open && client->turn.purpose == FOR_CELL &&
           (client->turn.replied || client->turn.idle);
}

void client_send_interrupt(struct client *client)
{
    client->interrupts_unanswered++;
    send_on(client, client->control, (struct jupyter_draft){ .type = "interrupt_request" }, NULL);
}

static void report(struct client *client, const struct cell_event *event)
{
    struct turn *turn = &client->turn;

    if (turn->purpose != FOR_CELL)
        return;
    if (!turn->started)
        client->callbacks->event(client->arg,
                                 &(struct cell_event){ .kind = EVENT_STARTED, .count = turn->count });
    turn->started = true;
    if (event->kind != EVENT_STARTED)
        client->callbacks->event(client->arg, event);
}

static void end_cell(struct client *client)
{
    const struct turn *turn = &client->turn;
    struct cell_event error =
        turn->lost_message ? cell_event_error(CAUSE_OUTPUT_TRUNCATED, "the kernel sent an unreadable message")
                           : cell_event_error(CAUSE_ABORTED, "the kernel went idle without answering");

    if (!turn->error_seen && (turn->lost_message || turn->lost_reply))
        report(client, &error);
    report(client, &(struct cell_event){ .kind = EVENT_END });
}

static void end_turn(struct client *client)
{
    const struct turn *turn = &client->turn;

    evtimer_del(client->nudge);
    if ((turn->failed || turn->lost_reply) &&
        (turn->purpose == FOR_SETUP || (turn->purpose == FOR_VARIABLES && client->spec->repairs))) {
        client->callbacks->broken(client->arg, turn->purpose == FOR_SETUP
                                                   ? "its setup snippet failed"
                                                   : "per-call variables could not be set or restored");
        return; /* the turn stays open, so nothing more is sent */
    }
    /* It stays open during the callbacks too, which may add the next request. */
    if (turn->purpose == FOR_SETUP)
        client->callbacks->ready(client->arg);
    else if (turn->purpose == FOR_CELL)
        end_cell(client);
    client->turn.open = false;
    send_next(client);
}

static void greet(struct client *client)
{
    /* The IOPub subscription joins late, and until it has, what the kernel publishes is lost. */
    if (!client->shell_heard || !client->iopub_heard)
        return;
    evtimer_del(client->nudge);
    client->greeted = true;
    if (!client->spec->setup)
        client->callbacks->ready(client->arg);
    send_next(client);
}

static void on_nudge(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct client *client = arg;
    struct turn *turn = &client->turn;

    /* A kernel answers in order, so what this request overtakes will never come. */
    if (!turn->replied || !turn->idle)
        send_on(client, client->shell, (struct jupyter_draft){ .type = "kernel_info_request" },
                turn->probe_id);
    else if (!turn->marked)
        send_on(client, client->shell,
                (struct jupyter_draft){ .type = "execute_request",
                                        .content = snippet_content(client, client->spec->barrier) },
                NULL);
    if (client->greeted && turn->replied && turn->idle)
        nudge_in(client, NUDGE_AGAIN_MS);
}

/* After the reply, `idle` or the mark. */
static void settle(struct client *client)
{
    const struct turn *turn = &client->turn;

    if (turn->replied && turn->idle && turn->marked)
        end_turn(client);
    else if (turn->replied && turn->idle)
        nudge_in(client, turn->failed ? 0 : FIRST_NUDGE_MS); /* only a cell that succeeds marks itself */
    else if ((turn->replied || turn->idle) && !turn->probe_id[0] && client->spec->repairs)
        nudge_in(client, FIRST_NUDGE_MS);
}

static bool is_type(const struct jupyter_message *message, const char *type)
{
    return strcmp(message->type, type) == 0;
}

static bool answers(const struct jupyter_message *message, const char *id)
{
    return id[0] && strcmp(message->parent_id, id) == 0;
}

static void take_reply(struct client *client, struct arena *arena, const struct jupyter_message *message)
{
    struct turn *turn = &client->turn;
    struct cell_event error;

    if (turn->replied || (!answers(message, turn->id) && !answers(message, turn->probe_id)))
        return;
    turn->replied = true;
    turn->lost_reply = !answers(message, turn->id);
    turn->failed = message_to_event(arena, message->type, message->content, false, &error);
    if (turn->count == 0)
        str_to_u64(scan_get(message->content, "execution_count"), INT64_MAX, &turn->count);
    /* Some errors show only here. One that IOPub brings later takes this one's place. */
    if (turn->failed && !turn->error_seen && (client->spec->repairs || error.cause == CAUSE_ABORTED)) {
        turn->error_seen = true;
        report(client, &error);
    }
    settle(client);
}

static bool take_mark(struct client *client, const struct jupyter_message *message)
{
    uint64_t count;

    if (!client->spec->barrier || !is_type(message, "display_data") ||
        !str_to_u64(scan_get(scan_get(message->content, "data"), BARRIER_MIME), INT64_MAX, &count))
        return false;
    if (count == client->turn.count && !client->turn.marked) {
        client->turn.marked = true;
        settle(client);
    }
    return true;
}

static void take_broadcast(struct client *client, struct arena *arena, const struct jupyter_message *message)
{
    struct turn *turn = &client->turn;
    bool ours = answers(message, turn->id);
    struct cell_event event;

    if (is_type(message, "status")) {
        if (!turn->idle && (ours || answers(message, turn->probe_id)) &&
            str_is(scan_get(message->content, "execution_state"), "\"idle\"")) {
            turn->idle = true;
            settle(client);
        }
        return;
    }
    if (take_mark(client, message) ||
        !message_to_event(arena, message->type, message->content, client->spec->strip_ansi, &event))
        return;
    /* Output belongs to the cell that is running, whatever parent it names: Deno's often names another. */
    if (!ours && (!client->spec->repairs || !turn->started || event.kind == EVENT_STARTED ||
                  event.kind == EVENT_ERROR))
        return;
    if (event.kind == EVENT_STARTED)
        turn->count = event.count;
    turn->error_seen |= event.kind == EVENT_ERROR;
    report(client, &event);
}

/* NULL if it is forged or garbled. */
static struct jupyter_message *verify(struct client *client, struct frames *frames)
{
    const char *why = "its content is not a JSON object";
    struct jupyter_message *message = jupyter_parse(frames, client->session.key, &why);

    if (message && scan_check(message->content))
        return message;
    if (!client->complained)
        log_line("dropped a message from the %s kernel: %s", client->spec->language, why);
    client->complained = client->turn.lost_message = true;
    jupyter_message_free(message);
    return NULL;
}

static void receive(struct client *client, struct frames *frames, bool broadcast)
{
    struct jupyter_message *message = verify(client, frames);
    struct arena *arena = arena_new();

    if (message && !client->greeted) {
        *(broadcast ? &client->iopub_heard : &client->shell_heard) = true;
        if (!broadcast)
            nudge_in(client, GREET_AGAIN_MS);
        greet(client);
    } else if (message && client->turn.open) {
        (broadcast ? take_broadcast : take_reply)(client, arena, message);
    }
    arena_free(arena);
    jupyter_message_free(message);
}

static void on_shell(void *client, struct frames *frames)
{
    receive(client, frames, false);
}

static void on_iopub(void *client, struct frames *frames)
{
    receive(client, frames, true);
}

static void on_control(void *arg, struct frames *frames)
{
    struct client *client = arg;

    jupyter_message_free(verify(client, frames));
    client->interrupts_unanswered -= client->interrupts_unanswered > 0;
    send_next(client);
}

static void on_lost(void *arg)
{
    const struct client *client = arg;

    if (client->greeted)
        client->callbacks->lost(client->arg);
}

struct client *client_new(struct event_base *loop, void *zmq, const struct kernel_spec *spec,
                          const struct jupyter_connection *connection,
                          const struct client_callbacks *callbacks, void *arg)
{
    struct client *client = NEW(struct client);

    client->spec = spec;
    client->callbacks = callbacks;
    client->arg = arg;
    jupyter_session_init(&client->session, connection->key);
    random_hex(stpcpy(client->secret, "x"), 16);
    STAILQ_INIT(&client->waiting);
    client->nudge = must(evtimer_new(loop, on_nudge, client));
    client->iopub = jupyter_socket_connect(loop, zmq, connection, JUPYTER_IOPUB, on_iopub, client);
    client->shell = jupyter_socket_connect(loop, zmq, connection, JUPYTER_SHELL, on_shell, client);
    if (spec->interrupt_by_message)
        client->control = jupyter_socket_connect(loop, zmq, connection, JUPYTER_CONTROL, on_control, client);
    if (!client->iopub || !client->shell || (spec->interrupt_by_message && !client->control)) {
        client_free(client);
        return NULL;
    }
    jupyter_socket_watch(client->iopub, on_lost);
    if (spec->setup)
        enqueue(client, FOR_SETUP, snippet_content(client, spec->setup), NULL);
    nudge_in(client, 0);
    return client;
}

void client_free(struct client *client)
{
    if (!client)
        return;
    for (struct request *request; (request = STAILQ_FIRST(&client->waiting)); free(request)) {
        STAILQ_REMOVE_HEAD(&client->waiting, link);
        json_decref(request->content);
        json_decref(request->metadata);
    }
    jupyter_socket_free(client->shell);
    jupyter_socket_free(client->iopub);
    jupyter_socket_free(client->control);
    event_free(client->nudge);
    free(client);
}
