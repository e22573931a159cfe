/* FilesystemService, but for watching and the calls that go through S3. */
#include "files/operations.h"
#include "rayito/dialect.h"
#include "relay/file.h"
#include "relay/upload.h"

static void finish_failed(struct outlet *outlet, int error)
{
    /* The SDKs know a full disk by this very word. */
    finish_refused(outlet, file_error_kind(error),
                   file_error_is_full_disk(error) ? "disk_full" : file_error_text(error));
}

static Rayito__EntryInfo *encode_entry(struct arena *arena, const struct file_entry *entry)
{
    Rayito__EntryInfo *info = ARENA_NEW(arena, Rayito__EntryInfo);
    mode_t mode = entry->info.st_mode;

    rayito__entry_info__init(info);
    info->name = pb_bytes(entry->name);
    info->path = pb_bytes(entry->path);
    info->type = S_ISREG(mode)   ? RAYITO__FILE_TYPE__FILE
                 : S_ISDIR(mode) ? RAYITO__FILE_TYPE__DIRECTORY
                 : S_ISLNK(mode) ? RAYITO__FILE_TYPE__SYMLINK
                                 : RAYITO__FILE_TYPE__TYPE_UNSPECIFIED;
    info->size = (uint64_t)entry->info.st_size;
    info->mode = mode & ALLPERMS;
    info->permissions = pb_bytes(entry->permissions);
    info->owner = pb_bytes(entry->owner);
    info->group = pb_bytes(entry->group);
    info->modified_time_unix_ms = entry->modified_unix_ns / 1000000;
    if (S_ISLNK(mode)) {
        info->has_symlink_target_case = RAYITO__ENTRY_INFO__HAS_SYMLINK_TARGET_SYMLINK_TARGET;
        info->symlink_target = pb_bytes(entry->link_text);
    }
    return info;
}

/* On the wire, a list of one entry is also a response with one `entry`, and an empty list an empty response.
 */
static void answer(void *outlet, const struct file_result *result)
{
    if (result->error) {
        finish_failed(outlet, result->error);
        return;
    }

    struct arena *arena = arena_new();
    Rayito__ListDirResponse response = RAYITO__LIST_DIR_RESPONSE__INIT;

    response.entries = arena_alloc(arena, result->count + 1, sizeof(*response.entries));
    for (; response.n_entries < result->count; response.n_entries++)
        response.entries[response.n_entries] = encode_entry(arena, &result->entries[response.n_entries]);
    finish_with(outlet, &response.base);
    arena_free(arena);
}

static void operate(const struct call *call, const Rayito__User *user, struct file_request request)
{
    request.home = sandbox_workdir(call->tenant->sandbox);
    if (admit_user(call->outlet, user))
        files_operate(call->tenant->disk, &request, answer, call->outlet);
}

void serve_stat(const struct call *call)
{
    const Rayito__StatRequest *request = call->request;

    operate(call, request->user, (struct file_request){ FILE_STAT, .path = pb_str(request->path) });
}

void serve_make_dir(const struct call *call)
{
    const Rayito__StatRequest *request = call->request;

    operate(call, request->user, (struct file_request){ FILE_MAKE_FOLDER, .path = pb_str(request->path) });
}

void serve_list_dir(const struct call *call)
{
    const Rayito__ListDirRequest *request = call->request;

    operate(call, request->user,
            (struct file_request){ FILE_LIST, .path = pb_str(request->path), .depth = request->depth });
}

void serve_move(const struct call *call)
{
    const Rayito__MoveRequest *request = call->request;

    operate(call, request->user,
            (struct file_request){ FILE_MOVE, .path = pb_str(request->source),
                                   .destination = pb_str(request->destination) });
}

void serve_remove(const struct call *call)
{
    const Rayito__RemoveRequest *request = call->request;

    operate(
        call, request->user,
        (struct file_request){ FILE_REMOVE, .path = pb_str(request->path), .recursive = request->recursive });
}

static void encode_piece(struct evbuffer *out, struct str piece)
{
    Rayito__ReadResponse response = RAYITO__READ_RESPONSE__INIT;

    response.chunk = pb_bytes(piece);
    pb_encode(out, &response.base);
}

static void end_read(struct outlet *outlet, int error, UNUSED bool begun)
{
    if (error)
        finish_failed(outlet, error);
    else
        finish_status(outlet, GRPC_OK, "");
}

void serve_read(const struct call *call)
{
    static const struct file_encoder encoder = { encode_piece, end_read };
    const Rayito__StatRequest *request = call->request;

    if (admit_user(call->outlet, request->user))
        relay_file(call->rayito->agent->loop, call->tenant->disk, pb_str(request->path),
                   sandbox_workdir(call->tenant->sandbox), call->outlet, &encoder);
}

/* A message with a path begins a file, and so ends the one before. */
struct write_source {
    struct upload_source source;
    struct grpc_intake *intake;
    struct evbuffer *message;
    bool begun;
};

/* False once it has finished the outlet. */
static bool take_write(struct write_source *write, const Rayito__WriteRequest *request, struct upload *upload,
                       struct outlet *outlet)
{
    struct grpc_flaw flaw = { GRPC_OK, "" };

    if (!request)
        flaw = (struct grpc_flaw){ GRPC_INTERNAL, "a message is not a WriteRequest" };
    else if (request->n_metadata > 0)
        flaw = (struct grpc_flaw){ GRPC_UNIMPLEMENTED, "this agent keeps no metadata with a file" };
    else if (!request->has_path_case && (!write->begun || request->has_mode_case))
        flaw = (struct grpc_flaw){ GRPC_INVALID_ARGUMENT, "a file's first message needs a path" };
    else if (request->has_mode_case && request->mode > ALLPERMS)
        flaw = (struct grpc_flaw){ GRPC_INVALID_ARGUMENT, "mode is over 0o7777" };
    if (flaw.status != GRPC_OK) {
        finish_status(outlet, flaw.status, flaw.text);
        return false;
    }
    if (!admit_user(outlet, request->user))
        return false;
    if (request->has_path_case) {
        if (write->begun)
            upload_end(upload);
        upload_begin(upload, pb_str(request->path),
                     request->has_mode_case ? (int)request->mode : DRAFT_USUAL_MODE);
        write->begun = true;
    }
    upload_add(upload, pb_str(request->chunk));
    return true;
}

static enum source_step step_write(struct upload_source *source, struct upload *upload, struct outlet *outlet)
{
    struct write_source *write = CONTAINER_OF(source, struct write_source, source);
    struct grpc_flaw flaw;
    enum intake_news news = grpc_intake_next(write->intake, write->message, &flaw);

    if (news == INTAKE_WAIT)
        return SOURCE_EMPTY;
    if (news == INTAKE_END) {
        upload_end(upload);
        return SOURCE_ENDED;
    }
    if (news == INTAKE_FLAW) {
        finish_status(outlet, flaw.status, flaw.text);
        return SOURCE_REFUSED;
    }

    struct arena *arena = arena_new();
    struct str bytes = buffer_str(write->message);
    bool taken =
        take_write(write, pb_decode(arena, &rayito__write_request__descriptor, bytes), upload, outlet);

    evbuffer_drain(write->message, bytes.len);
    arena_free(arena);
    return taken ? SOURCE_MOVED : SOURCE_REFUSED;
}

static void close_write(struct upload_source *source)
{
    struct write_source *write = CONTAINER_OF(source, struct write_source, source);

    grpc_intake_close(write->intake);
    evbuffer_free(write->message);
    free(write);
}

void serve_write(const struct call *call)
{
    struct write_source *write = NEW(struct write_source);
    struct upload_relay *relay =
        upload_relay_start(call->rayito->agent->loop, call->tenant->disk,
                           sandbox_workdir(call->tenant->sandbox), &write->source, call->outlet);

    write->source = (struct upload_source){ step_write, answer, close_write };
    write->intake = grpc_intake_open(call->arrival, upload_relay_wake, relay);
    write->message = buffer_new();
}
