#include "result/result.h"

#include <errno.h>

#include "common/file.h"
#include "common/json.h"
#include "common/mem.h"

static const char *const names[] = {
#define X(id, name) name,
    VERDICTS(X)
#undef X
};

const char *verdict_name(enum verdict verdict)
{
    return names[verdict];
}

enum verdict result_verdict(const json_t *entry)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (str_is(json_get_str(entry, "verdict"), names[verdict]))
            return verdict;
    return VERDICT_NOT_MEASURED;
}

int result_tally(json_t *result)
{
    json_int_t counts[VERDICT_COUNT] = { 0 };
    bool strict = json_is_true(json_object_get(result, "strict"));
    const json_t *partial = json_object_get(result, "partial");
    bool incomplete = json_object_get(partial, "interrupted") || json_object_get(partial, "unmatched");
    json_t *summary = json_object(), *entry;
    size_t i;

    json_array_foreach(json_object_get(result, "cases"), i, entry) {
        enum verdict verdict = result_verdict(entry);

        counts[verdict]++;
        if (verdict == VERDICT_NOT_MEASURED && (strict || !str_is(json_get_str(entry, "level"), "should")))
            incomplete = true;
    }
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(summary, names[verdict], json_integer(counts[verdict]));

    bool failed = counts[VERDICT_FAILED] > 0 || json_array_size(json_object_get(result, "problems")) > 0;
    bool ran = counts[VERDICT_PASSED] + counts[VERDICT_WARNED] + counts[VERDICT_KNOWN] > 0;
    int status = failed ? 1 : incomplete || !ran ? 3 : 0;

    json_object_set_new(result, "summary", summary);
    json_object_set_new(result, "exit_status", json_integer(status));
    return status;
}

bool result_write(const char *dir, const json_t *result)
{
    char *path = xasprintf("%s/result.json", dir);
    char *json = must(json_dumps(result, JSON_INDENT(1) | JSON_REAL_PRECISION(10)));
    char *text = xasprintf("%s\n", json);
    bool written = folder_make(dir, 0777) && file_write(path, str_from(text), 0644);
    int cause = errno;

    free(text);
    free(json);
    free(path);
    errno = cause;
    return written;
}
