#include "report/document.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "common/buffer.h"
#include "common/file.h"
#include "common/log.h"
#include "result/result.h"

enum { MAX_DOCUMENT_BYTES = 256 << 20 };

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool true_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *bench_find(const json_t *list, const char *target, const json_t *like)
{
    json_t *entry;
    size_t i;

    json_array_foreach(list, i, entry)
        if (strcmp(text_at(entry, "target"), target) == 0 &&
            strcmp(text_at(entry, "name"), text_at(like, "name")) == 0 &&
            strcmp(text_at(entry, "language"), text_at(like, "language")) == 0)
            return entry;
    return NULL;
}

/* The members that a verdict rests on, as patterns for json_unpack. A file that lacks one could otherwise
 * pass for having nothing to complain of. */
static bool is_sound_result(json_t *result, json_error_t *error)
{
    json_t *entry;
    size_t i;

    if (json_unpack_ex(result, error, JSON_VALIDATE_ONLY,
                       "{s:{s:s, s:b}, s:{s:i, s:s}, s:o, s:[], s:{}, s:[]}", "target", "name", "probed",
                       "plan", "count", "hash", "partial", "problems", "clauses", "cases") != 0)
        return false;
    json_array_foreach(json_object_get(result, "cases"), i, entry)
        if (json_unpack_ex(entry, error, JSON_VALIDATE_ONLY, "{s:s, s:s, s:s, s:[]}", "id", "dialect",
                           "verdict", "clauses") != 0)
            return false;
    return true;
}

static bool is_sound_bench(json_t *bench, json_error_t *error)
{
    json_t *entry;
    size_t i;

    if (json_unpack_ex(bench, error, JSON_VALIDATE_ONLY, "{s:{s:s}, s:b, s:[{s:s}], s:[], s:[]}", "machine",
                       "arch", "interrupted", "targets", "name", "metrics", "ratios") != 0)
        return false;
    json_array_foreach(json_object_get(bench, "metrics"), i, entry)
        if (json_unpack_ex(entry, error, JSON_VALIDATE_ONLY, "{s:s, s:s, s:b, s:i, s:[], s:[]}", "target",
                           "name", "gated", "failures", "samples_ms", "rounds") != 0)
            return false;
    return true;
}

static bool read_one(const char *dir, const char *name, int format,
                     bool (*is_sound)(json_t *, json_error_t *), json_t **document)
{
    char *path = xasprintf("%s/%s", dir, name);
    size_t len;
    char *text = file_read(path, MAX_DOCUMENT_BYTES, &len);
    bool ok = !text && errno == ENOENT;
    json_error_t error;

    *document = NULL;
    if (!text) {
        if (!ok)
            log_line("%s: %s", path, strerror(errno));
    } else if (!(*document = json_parse((struct str){ text, len }, &error))) {
        log_line("%s:%d: %s", path, error.line, error.text);
    } else if (number_at(*document, "format") > format) {
        log_line("%s is of format %g, which needs a later cellcheck", path, number_at(*document, "format"));
    } else if (json_integer_value(json_object_get(*document, "format")) < 1) {
        log_line("%s was not written by cellcheck: it has no format", path);
    } else if (!(ok = is_sound(*document, &error))) {
        log_line("%s is damaged: %s", path, error.text);
    }
    if (!ok) {
        json_decref(*document);
        *document = NULL;
    }
    free(text);
    free(path);
    return ok;
}

bool document_read_result(const char *dir, json_t **result)
{
    bool ok = read_one(dir, RESULT_FILE, RESULT_FORMAT, is_sound_result, result);

    if (*result)
        result_tally(*result);
    return ok;
}

bool document_read_bench(const char *dir, json_t **bench)
{
    return read_one(dir, BENCH_FILE, BENCH_FORMAT, is_sound_bench, bench);
}

bool documents_read(const char *dir, struct documents *documents)
{
    *documents = (struct documents){ 0 };
    if (!document_read_result(dir, &documents->result) || !document_read_bench(dir, &documents->bench))
        documents_free(documents);
    else if (!documents->result && !documents->bench)
        log_line("%s has neither %s nor %s; `run` and `bench` write them with --out", dir, RESULT_FILE,
                 BENCH_FILE);
    return documents->result || documents->bench;
}

void documents_free(struct documents *documents)
{
    json_decref(documents->result);
    json_decref(documents->bench);
    *documents = (struct documents){ 0 };
}

bool document_write(const char *dir, const char *name, const json_t *document)
{
    char *path = xasprintf("%s/%s", dir, name);
    struct evbuffer *text = buffer_new();

    json_append(text, document, JSON_REAL_PRECISION(7));
    buffer_add(text, STR("\n"));
    bool ok = file_write(path, buffer_str(text), 0644);
    evbuffer_free(text);
    free(path);
    return ok;
}
