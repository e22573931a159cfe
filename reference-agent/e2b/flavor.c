#include "e2b/flavor.h"

#include <ctype.h>
#include <string.h>

#include "common/mem.h"

static const struct alias e2b_aliases[] = {
    { "js", "javascript" }, { "ts", "typescript" }, { "python3", "python" }, { NULL, NULL }
};
static const struct alias all_aliases[] = { { "js", "javascript" },
                                            { "ts", "typescript" },
                                            { "python3", "python" },
                                            { "py", "python" },
                                            { NULL, NULL } };

static const struct flavor flavors[] = {
    {
        .name = "",
        .aliases = all_aliases,
        .reads_env = true,
        .reads_timeout = true,
        .enforces_timeout = true,
        .cell_cwd = CELL_CWD_REFUSED,
        .knows_default = true,
        .has_index_page = true,
        .unknown_language_status = 400,
        .absent_language_status = 501,
        .failed_kernel_status = 503,
        .stream_type = "application/x-ndjson",
        .keepalives = true,
        .hang_up_interrupts = true,
    },
    {
        .name = "e2b",
        .aliases = e2b_aliases,
        .cell_cwd = CELL_CWD_IGNORED,
        .uuids = true,
        .knows_default = true,
        .unknown_language_status = 500,
        .absent_language_status = 500,
        .failed_kernel_status = 500,
        .keepalives = true,
        .hang_up_interrupts = true,
    },
    {
        .name = "cube",
        .aliases = all_aliases,
        .python_only = true,
        .needs_code = true,
        .reads_env = true,
        .reads_timeout = true,
        .cell_cwd = CELL_CWD_NEW_CONTEXT,
        .confines_cwd = true,
        .uuids = true,
        .has_index_page = true,
        .detail_errors = true,
        .unknown_language_status = 400,
        .absent_language_status = 400,
        .failed_kernel_status = 500,
        .stream_type = "application/x-ndjson",
        .raw_utf8 = true,
        .null_fields = true,
    },
};

const struct flavor *flavor_find(const char *name)
{
    for (size_t i = 1; i < COUNT(flavors); i++)
        if (str_is(str_from(name), flavors[i].name))
            return &flavors[i];
    return &flavors[0];
}

int flavor_status(const struct flavor *flavor, enum refusal refusal)
{
    static const int by_kind[] = {
        [KIND_NONE] = 200,          [KIND_INVALID_ARGUMENT] = 400,   [KIND_NOT_FOUND] = 404,
        [KIND_UNIMPLEMENTED] = 501, [KIND_RESOURCE_EXHAUSTED] = 429, [KIND_FAILED_PRECONDITION] = 400,
        [KIND_ABORTED] = 409,       [KIND_OUT_OF_RANGE] = 400,       [KIND_UNAVAILABLE] = 503,
    };

    switch (refusal) {
    case REFUSED_UNKNOWN_LANGUAGE:
        return flavor->unknown_language_status;
    case REFUSED_LANGUAGE_NOT_INSTALLED:
        return flavor->absent_language_status;
    case REFUSED_KERNEL_FAILED:
        return flavor->failed_kernel_status;
    case REFUSED_BAD_CONTEXT_ID: /* in this dialect an id has no syntax */
        return 404;
    case REFUSED_TERMINATING: /* what the SDKs take for a sandbox that has ended */
        return 502;
    default:
        return by_kind[refusal_kind(refusal)];
    }
}

char *flavor_language(const struct flavor *flavor, struct str spelling)
{
    struct str trimmed = str_trim(spelling);
    char *name = str_dup(trimmed);

    for (size_t i = 0; i < trimmed.len; i++)
        name[i] = name[i] ? (char)tolower((unsigned char)name[i]) : '?';
    for (const struct alias *alias = flavor->aliases; alias->spelling; alias++) {
        if (strcmp(name, alias->spelling) == 0) {
            free(name);
            return xstrdup(alias->language);
        }
    }
    return name;
}

enum refusal flavor_check_language(const struct flavor *flavor, const struct sandbox *sandbox,
                                   const char *name)
{
    size_t count;
    const struct language *languages = sandbox_languages(sandbox, &count);

    if (flavor->python_only && strcmp(name, "python") != 0)
        return REFUSED_UNKNOWN_LANGUAGE;
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, languages[i].name) == 0)
            return languages[i].installed ? NOT_REFUSED : REFUSED_LANGUAGE_NOT_INSTALLED;
    /* E2B's SDKs offer these two, so they are no typing errors. */
    return strcmp(name, "r") == 0 || strcmp(name, "java") == 0 ? REFUSED_LANGUAGE_NOT_INSTALLED
                                                               : REFUSED_UNKNOWN_LANGUAGE;
}
