/* envd's /files: the content of files, down and up. */
#include <string.h>
#include <strings.h>

#include "e2b/answer.h"
#include "e2b/gunzip.h"
#include "e2b/rpc.h"
#include "http/multipart.h"
#include "http/query.h"
#include "relay/file.h"
#include "relay/status.h"
#include "relay/upload.h"

enum { MAX_UNREAD_BYTES = 256 * 1024 };

static void answer_failure(struct outlet *outlet, int error)
{
    if (error == FILE_SANDBOX_ENDED)
        answer_api_error(outlet, 502, SANDBOX_GONE);
    else
        answer_api_error(
            outlet,
            file_error_is_full_disk(error) ? 507 : rpc_http_status(status_of_kind(file_error_kind(error))),
            file_error_text(error));
}

static void end_download(struct outlet *outlet, int error, bool begun)
{
    if (!error)
        outlet->finish(outlet, 200, STR(""));
    else if (begun)
        outlet->cut(outlet);
    else
        answer_failure(outlet, error);
}

void route_download(const struct exchange *exchange)
{
    static const struct file_encoder encoder = { buffer_add, end_download };
    struct problem problem = { 0 };

    check_user(query_get(exchange->arena, exchange->call->query, "username"), &problem);
    if (!answer_api_problem(exchange->outlet, &problem))
        relay_file(exchange->e2b->agent->loop, exchange->tenant->disk,
                   query_get(exchange->arena, exchange->call->query, "path"),
                   sandbox_workdir(exchange->tenant->sandbox), exchange->outlet, &encoder);
}

/* A body that is one file, or a form with a part for each. */
struct body_source {
    struct upload_source source;
    struct http_call *call;
    struct gunzip *gunzip; /* NULL unless it is compressed */
    struct evbuffer *compressed, *plain;
    bool is_form, begun;
    struct multipart form;
    struct str path; /* the query's, which it owns */
};

/* These two return NULL, or what is wrong with the request. */
static const char *begin_part(struct body_source *body, struct upload *upload, struct str disposition)
{
    char *name = header_parameter(disposition, "name"), *filename = header_parameter(disposition, "filename");
    const char *flaw = NULL;

    if (!name || strcmp(name, "file") != 0)
        flaw = "each part of the form must be named `file`";
    else if (body->path.len > 0 ? body->begun : !filename || !*filename)
        flaw = "give `path` for one file, or else a filename in each part";
    else
        upload_begin(upload, body->path.len > 0 ? body->path : str_from(filename), DRAFT_USUAL_MODE);
    body->begun = true;
    free(name);
    free(filename);
    return flaw;
}

static const char *read_plain(struct body_source *body, struct upload *upload)
{
    struct str all = buffer_str(body->plain), rest = all, text;
    const char *flaw = NULL;

    if (!body->is_form) {
        if (!body->begun)
            upload_begin(upload, body->path, DRAFT_USUAL_MODE);
        body->begun = true;
        upload_add(upload, all);
        rest.len = 0;
    }
    for (enum multipart_event event;
         !flaw && (event = multipart_next(&body->form, &rest, &text)) != MULTIPART_NEED_MORE;) {
        if (event == MULTIPART_BEGIN)
            flaw = begin_part(body, upload, text);
        else if (event == MULTIPART_DATA)
            upload_add(upload, text);
        else if (event == MULTIPART_END)
            upload_end(upload);
        else
            flaw = "a part of the form has malformed headers";
    }
    evbuffer_drain(body->plain, all.len - rest.len);
    return flaw;
}

static enum source_step refuse(struct outlet *outlet, const char *flaw)
{
    answer_api_error(outlet, 400, flaw);
    return SOURCE_REFUSED;
}

static enum source_step step(struct upload_source *source, struct upload *upload, struct outlet *outlet)
{
    struct body_source *body = CONTAINER_OF(source, struct body_source, source);
    bool takes = evbuffer_get_length(body->compressed) < MAX_UNREAD_BYTES;
    enum body_state arrival =
        takes ? http_body_take(body->call, body->gunzip ? body->compressed : body->plain) : BODY_ARRIVING;
    enum gunzip_state inflation =
        body->gunzip ? gunzip_step(body->gunzip, body->compressed, body->plain) : GUNZIP_AT_END;
    const char *flaw = arrival == BODY_MALFORMED       ? "the body's length or chunks are malformed"
                       : inflation == GUNZIP_MALFORMED ? "the body is not valid gzip"
                                                       : read_plain(body, upload);

    if (flaw)
        return refuse(outlet, flaw);
    if (!takes || inflation == GUNZIP_HAS_MORE)
        return SOURCE_MOVED;
    if (arrival == BODY_ARRIVING)
        return SOURCE_EMPTY;
    if (inflation != GUNZIP_AT_END || (body->is_form && body->form.place != MULTIPART_AT_END))
        return refuse(outlet, "the body ends too early");
    if (!body->is_form)
        upload_end(upload);
    return SOURCE_ENDED;
}

static void answer_upload(void *outlet, const struct file_result *result)
{
    if (result->error) {
        answer_failure(outlet, result->error);
        return;
    }

    json_t *files = json_array();
    for (size_t i = 0; i < result->count; i++)
        json_array_append_new(files, json_pack("{s:s,s:s,s:s}", "name", result->entries[i].name.ptr, "type",
                                               "file", "path", result->entries[i].path.ptr));
    outlet_finish_json(outlet, 200, files);
}

static void close_body(struct upload_source *source)
{
    struct body_source *body = CONTAINER_OF(source, struct body_source, source);

    gunzip_free(body->gunzip);
    evbuffer_free(body->compressed);
    evbuffer_free(body->plain);
    free((char *)body->path.ptr);
    free(body);
}

static void refuse_metadata(const struct http_call *call, struct problem *problem)
{
    const struct evkeyval *header;

    TAILQ_FOREACH(header, evhttp_request_get_input_headers(call->request), next) {
        if (strncasecmp(header->key, "X-Metadata-", strlen("X-Metadata-")) == 0)
            fields_refuse(problem, 501, NULL, "X-Metadata", "this agent keeps no metadata with a file");
    }
}

void route_upload(const struct exchange *exchange)
{
    struct http_call *call = exchange->call;
    struct str type = http_header(call, "Content-Type"), encoding = http_header(call, "Content-Encoding");
    struct str path = query_get(exchange->arena, call->query, "path");
    bool is_form = str_starts(type, "multipart/form-data");
    struct multipart form = { 0 };
    struct problem problem = { 0 };

    check_user(query_get(exchange->arena, call->query, "username"), &problem);
    refuse_metadata(call, &problem);
    if (is_form ? !multipart_start(&form, type) : !str_starts(type, "application/octet-stream"))
        fields_refuse(&problem, 400, NULL, "Content-Type",
                      "must be application/octet-stream, or multipart/form-data with a boundary");
    if (encoding.len > 0 && !str_is(encoding, "gzip") && !str_is(encoding, "identity"))
        fields_refuse(&problem, 400, NULL, "Content-Encoding", "must be gzip or identity");
    if (!is_form && path.len == 0)
        fields_refuse(&problem, 400, NULL, "path", "is missing from the query");
    if (answer_api_problem(exchange->outlet, &problem))
        return;

    struct body_source *body = NEW(struct body_source);
    *body = (struct body_source){
        .source = { step, answer_upload, close_body },
        .call = call,
        .gunzip = str_is(encoding, "gzip") ? gunzip_new() : NULL,
        .compressed = buffer_new(),
        .plain = buffer_new(),
        .is_form = is_form,
        .form = form,
        .path = { str_dup(path), path.len },
    };
    call->arrived = upload_relay_wake;
    call->reader =
        upload_relay_start(exchange->e2b->agent->loop, exchange->tenant->disk,
                           sandbox_workdir(exchange->tenant->sandbox), &body->source, exchange->outlet);
}
