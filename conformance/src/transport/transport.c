#include "transport/transport.h"

#include <stdio.h>
#include <sys/stat.h>

#include "transport/dialects.h"
#include "transport/envd.h"
#include "transport/hooks.h"
#include "transport/untrusted.h"

struct transport *transport_open(const struct endpoint *endpoint)
{
    struct arena *arena = arena_new();
    const struct address *address = address_parse(arena, endpoint->url);
    bool is_grpc = address && address->dialect == DIALECT_GRPC;
    struct transport *transport = (is_grpc ? grpc_open : http_open)(endpoint, address, arena);

    transport_mark_journal(transport);
    return transport;
}

void transport_close(struct transport *transport)
{
    if (transport)
        transport->ops->close(transport);
}

void transport_mark_journal(struct transport *transport)
{
    const char *path = transport->endpoint->journal_path;
    struct stat status;

    transport->journal_offset = path && stat(path, &status) == 0 ? status.st_size : 0;
}

/* A last line that is still being written is left for the next step. */
static void read_journal(struct transport *transport, struct recorder *recorder)
{
    FILE *file = fopen(transport->endpoint->journal_path, "re");

    if (!file) {
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "cannot read the journal: %m");
        return;
    }

    json_t *entries = must(json_array());
    char *line = NULL;
    size_t room = 0;
    ssize_t len;

    fseeko(file, transport->journal_offset, SEEK_SET);
    while (!recorder_stopped(recorder) && (len = getline(&line, &room, file)) > 0 && line[len - 1] == '\n') {
        struct str text = { line, (size_t)len };

        transport->journal_offset += len;
        if (json_array_append_new(entries, untrusted_json(recorder, text)) != 0)
            untrusted_reject(recorder, "a line of the journal is not JSON", text);
    }
    recorder_reply(recorder, entries);
    recorder_closed(recorder);
    free(line);
    fclose(file);
}

static void perform(struct transport *transport, const struct step *step, struct recorder *recorder)
{
    const struct endpoint *endpoint = transport->endpoint;

    if (step->op <= OP_RAW) {
        transport->ops->perform(transport, step, recorder);
    } else if (step->op == OP_HOOK && endpoint->hooks_url) {
        hooks_perform(endpoint, step, recorder);
    } else if (step->op == OP_JOURNAL && endpoint->journal_path) {
        read_journal(transport, recorder);
    } else if (step->op == OP_ENVD && endpoint->envd) {
        recorder_reply(recorder,
                       json_pack("{s:I}", "requests", (json_int_t)envd_apply(endpoint->envd, step)));
        recorder_closed(recorder);
    } else if (step->op == OP_CANCEL && step->victim) {
        latch_set(step->victim);
        recorder_closed(recorder);
    } else {
        recorder_stop(recorder, OUTCOME_UNSUPPORTED, "this target takes no %s step",
                      operation_name(step->op));
    }
}

struct observation *transport_call(struct transport *transport, const struct step *step,
                                   const struct call *call)
{
    struct recorder *recorder = recorder_new(transport->endpoint, step, call);

    if (call && latch_is_set(call->cancel))
        recorder_stop(recorder, OUTCOME_CANCELLED, "cancelled before it was sent");
    else
        perform(transport, step, recorder);
    return recorder_finish(recorder);
}
