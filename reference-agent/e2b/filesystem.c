/* envd's filesystem.Filesystem service, but for watching. */
#include "common/grpc/message.h"
#include "e2b/rpc.h"
#include "files/operations.h"
#include "reference-agent/e2b/files.pb-c.h"
#include "relay/status.h"

struct file_call {
    struct rpc rpc;
    enum file_operation operation;
};

/* envd describes a link by what it leads to. */
static Envd__EntryInfo *encode_entry(struct arena *arena, const struct file_entry *entry)
{
    Envd__EntryInfo *info = ARENA_NEW(arena, Envd__EntryInfo);
    mode_t mode = entry->link_end_mode ? entry->link_end_mode : entry->info.st_mode;

    envd__entry_info__init(info);
    info->name = pb_bytes(entry->name);
    info->path = pb_bytes(entry->path);
    info->type = S_ISDIR(mode)   ? ENVD__FILE_TYPE__FILE_TYPE_DIRECTORY
                 : S_ISLNK(mode) ? ENVD__FILE_TYPE__FILE_TYPE_SYMLINK
                 : S_ISREG(mode) ? ENVD__FILE_TYPE__FILE_TYPE_FILE
                                 : ENVD__FILE_TYPE__FILE_TYPE_UNSPECIFIED;
    info->size = entry->info.st_size;
    info->mode = mode & ACCESSPERMS;
    info->permissions = pb_bytes(entry->permissions);
    info->owner = pb_bytes(entry->owner);
    info->group = pb_bytes(entry->group);
    info->symlink_target = pb_bytes(entry->link_end);
    info->modified_time = ARENA_NEW(arena, Envd__Timestamp);
    envd__timestamp__init(info->modified_time);
    info->modified_time->seconds = entry->modified_unix_ns / 1000000000;
    info->modified_time->nanos = (int32_t)(entry->modified_unix_ns % 1000000000);
    return info;
}

static void answer_entries(const struct file_call *call, const struct file_result *result)
{
    struct arena *arena = arena_new();
    Envd__ListDirResponse list = ENVD__LIST_DIR_RESPONSE__INIT;
    Envd__EntryResponse one = ENVD__ENTRY_RESPONSE__INIT;

    list.n_entries = result->count;
    list.entries = arena_alloc(arena, result->count + 1, sizeof(*list.entries));
    for (size_t i = 0; i < result->count; i++)
        list.entries[i] = encode_entry(arena, &result->entries[i]);
    one.entry = list.entries[0];
    rpc_answer(&call->rpc, call->operation == FILE_LIST ? &list.base : &one.base);
    arena_free(arena);
}

static void answer(void *arg, const struct file_result *result)
{
    struct file_call *call = arg;

    if (!result->error || (result->error == ENOENT && call->operation == FILE_REMOVE))
        answer_entries(call, result);
    else
        rpc_end(&call->rpc, status_of_kind(file_error_kind(result->error)), file_error_text(result->error));
    free(call);
}

static void operate(const struct exchange *exchange, enum file_operation operation)
{
    struct rpc rpc;
    struct problem problem = { 0 };
    json_t *body =
        rpc_begin(&rpc, exchange, RPC_UNARY,
                  operation == FILE_MOVE ? &envd__move_request__descriptor : &envd__path_request__descriptor);

    if (!body)
        return;

    struct file_request request = {
        .operation = operation,
        .home = sandbox_workdir(exchange->tenant->sandbox),
        .path = field_string(body, operation == FILE_MOVE ? "source" : "path", &problem),
        .destination = field_string(body, "destination", &problem),
        .depth = field_uint32(body, "depth", &problem),
        .recursive = true,
    };
    if (problem.status) {
        rpc_end_with_problem(&rpc, &problem);
    } else {
        struct file_call *call = NEW(struct file_call);

        *call = (struct file_call){ rpc, operation };
        files_operate(exchange->tenant->disk, &request, answer, call);
    }
    json_decref(body);
}

void route_stat(const struct exchange *exchange)
{
    operate(exchange, FILE_STAT);
}

void route_list_dir(const struct exchange *exchange)
{
    operate(exchange, FILE_LIST);
}

void route_make_dir(const struct exchange *exchange)
{
    operate(exchange, FILE_MAKE_FOLDER);
}

void route_move(const struct exchange *exchange)
{
    operate(exchange, FILE_MOVE);
}

void route_remove(const struct exchange *exchange)
{
    operate(exchange, FILE_REMOVE);
}
