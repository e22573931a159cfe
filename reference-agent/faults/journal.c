#include "faults/journal.h"

#include <errno.h>
#include <event2/http.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "common/grpc/message.h"
#include "common/json.h"
#include "common/log.h"

struct journal {
    struct wire wire, *inner;
    int fd;
};

/* What is being found out about one request. */
struct shape {
    json_t *line;
    struct arena *arena;
    struct str *names; /* of its variables */
    size_t name_count;
    const char *path;
    struct str body;
};

static void put_number(struct shape *shape, const char *key, uint64_t number)
{
    json_object_set_new(shape->line, key, json_integer(number < INT64_MAX ? (json_int_t)number : INT64_MAX));
}

static void put_text(struct shape *shape, const char *key, struct str text)
{
    json_object_set_new(shape->line, key, json_text(text));
}

static void put_entries(struct shape *shape, Rayito__Entry *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(shape->names, shape->name_count) = pb_str(entries[i]->key);
}

static void read_execute(struct shape *shape)
{
    const Rayito__ExecuteRequest *request =
        pb_decode(shape->arena, &rayito__execute_request__descriptor, shape->body);

    if (!request)
        return;
    if (request->has_language_case)
        put_text(shape, "language", pb_str(request->language));
    if (request->has_context_id_case)
        put_text(shape, "context", pb_str(request->context_id));
    put_number(shape, "timeout_ms", request->timeout_ms);
    put_number(shape, "code_bytes", request->code.len);
    put_entries(shape, request->envs, request->n_envs);
}

static void read_create(struct shape *shape)
{
    const Rayito__CreateContextRequest *request =
        pb_decode(shape->arena, &rayito__create_context_request__descriptor, shape->body);

    if (!request)
        return;
    if (request->language.len > 0)
        put_text(shape, "language", pb_str(request->language));
    put_entries(shape, request->envs, request->n_envs);
}

/* Reattach has the context in the same field. */
static void read_context_id(struct shape *shape)
{
    const Rayito__ContextId *request = pb_decode(shape->arena, &rayito__context_id__descriptor, shape->body);

    if (request)
        put_text(shape, "context", pb_str(request->context_id));
}

static void read_start(struct shape *shape)
{
    const Rayito__StartRequest *request =
        pb_decode(shape->arena, &rayito__start_request__descriptor, shape->body);

    if (!request || !request->process)
        return;
    put_number(shape, "timeout_ms", request->timeout_ms);
    put_entries(shape, request->process->envs, request->process->n_envs);
}

static void put_keys(struct shape *shape, json_t *object)
{
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value)
        PUSH(shape->names, shape->name_count) = str_from(arena_dup(shape->arena, str_from(key)));
}

static void read_json(struct shape *shape)
{
    json_t *request = json_parse(shape->body, NULL);
    json_t *language = json_object_get(request, "language"),
           *context = json_object_get(request, "context_id");
    json_t *code = json_object_get(request, "code"), *timeout = json_object_get(request, "timeout");
    double timeout_ms = json_number_value(timeout) * 1000;

    if (json_is_string(language))
        put_text(shape, "language", json_str(language));
    if (json_is_string(context))
        put_text(shape, "context", json_str(context));
    if (json_is_number(timeout) && timeout_ms >= 0 && timeout_ms < (double)INT64_MAX)
        put_number(shape, "timeout_ms", (uint64_t)timeout_ms);
    if (json_is_string(code))
        put_number(shape, "code_bytes", json_string_length(code));
    put_keys(shape, json_object_get(request, "env"));
    put_keys(shape, json_object_get(request, "env_vars"));
    json_decref(request);
}

static void read_context_path(struct shape *shape)
{
    const char *id = shape->path + strlen("/contexts/");

    put_text(shape, "context", (struct str){ id, strcspn(id, "/") });
}

static const struct operation {
    const char *name, *method, *path; /* the path is a pattern */
    void (*read)(struct shape *shape);
} operations[] = {
    { "run", "POST", "/rayito.v1.CodeService/Execute", read_execute },
    { "reattach", "POST", "/rayito.v1.CodeService/Reattach", read_context_id },
    { "create_context", "POST", "/rayito.v1.CodeService/CreateContext", read_create },
    { "list_contexts", "POST", "/rayito.v1.CodeService/ListContexts", NULL },
    { "restart_context", "POST", "/rayito.v1.CodeService/RestartContext", read_context_id },
    { "remove_context", "POST", "/rayito.v1.CodeService/DestroyContext", read_context_id },
    { "command", "POST", "/rayito.v1.ProcessService/Start", read_start },
    { "run", "POST", "/execute", read_json },
    { "create_context", "POST", "/contexts", read_json },
    { "list_contexts", "GET", "/contexts", NULL },
    { "restart_context", "POST", "/contexts/*/restart", read_context_path },
    { "remove_context", "DELETE", "/contexts/*", read_context_path },
    { "command", "POST", "/process.Process/Start", NULL },
};

/* gRPC writes a deadline as up to 8 digits and a unit. */
static void read_deadline(struct shape *shape, struct str header)
{
    static const char units[] = "HMSmun";
    static const double unit_ms[] = { 3600e3, 60e3, 1e3, 1, 1e-3, 1e-6 };
    const char *unit = header.len > 1 ? strchr(units, header.ptr[header.len - 1]) : NULL;
    uint64_t amount;

    if (unit && str_to_u64((struct str){ header.ptr, header.len - 1 }, 99999999, &amount))
        put_number(shape, "deadline_ms", (uint64_t)((double)amount * unit_ms[unit - units]));
}

static int compare_names(const void *left, const void *right)
{
    const struct str *a = left, *b = right;
    int order = memcmp(a->ptr, b->ptr, a->len < b->len ? a->len : b->len);

    return order ? order : (a->len > b->len) - (a->len < b->len);
}

static void put_names(struct shape *shape)
{
    json_t *names = must(json_array());

    if (shape->name_count > 0)
        qsort(shape->names, shape->name_count, sizeof(*shape->names), compare_names);
    for (size_t i = 0; i < shape->name_count; i++)
        if (i == 0 || !str_eq(shape->names[i], shape->names[i - 1]))
            json_array_append_new(names, json_text(shape->names[i]));
    json_object_set_new(shape->line, "env_names", names);
}

static void record(struct journal *journal, const struct operation *operation, struct wire_request *request)
{
    struct shape shape = {
        .line = must(json_pack("{ss ss}", "op", operation->name, "dialect",
                               request->protocol == WIRE_GRPC ? "grpc" : "http")),
        .arena = arena_new(),
        .path = request->path,
        .body = buffer_str(request->body),
    };
    struct evbuffer *text = buffer_new();

    if (operation->read)
        operation->read(&shape);
    put_names(&shape);
    read_deadline(&shape, str_from(evhttp_find_header(request->headers, "grpc-timeout")));
    json_append(text, shape.line, JSON_ENSURE_ASCII);
    buffer_add(text, STR("\n"));

    struct str line = buffer_str(text);
    if (write(journal->fd, line.ptr, line.len) != (ssize_t)line.len)
        log_line("a request is missing from the journal: it could not be written");
    evbuffer_free(text);
    json_decref(shape.line);
    free(shape.names);
    arena_free(shape.arena);
}

static struct outlet *open_call(struct wire *wire, struct wire_request *request, struct outlet *outlet)
{
    struct journal *journal = CONTAINER_OF(wire, struct journal, wire);

    for (const struct operation *operation = operations; operation < operations + COUNT(operations);
         operation++)
        if (strcmp(operation->method, request->method) == 0 &&
            fnmatch(operation->path, request->path, FNM_PATHNAME) == 0)
            record(journal, operation, request);
    return wire_open(journal->inner, request, outlet);
}

struct journal *journal_new(const char *path, struct wire *inner)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

    if (fd < 0) {
        log_line("cannot open the journal %s: %s", path, strerror(errno));
        return NULL;
    }
    struct journal *journal = NEW(struct journal);
    *journal = (struct journal){ .wire.open = open_call, .inner = inner, .fd = fd };
    return journal;
}

void journal_free(struct journal *journal)
{
    if (journal)
        close(journal->fd);
    free(journal);
}

struct wire *journal_wire(struct journal *journal)
{
    return &journal->wire;
}
