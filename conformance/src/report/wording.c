#include "report/wording.h"

#include <string.h>

#include "common/buffer.h"
#include "common/mem.h"
#include "common/utf8.h"
#include "report/document.h"

enum { SHOWN_BYTES = 90 };

static const char *level_of(const json_t *finding)
{
    return strcmp(text_at(finding, "level"), "must") == 0 ? "MUST" : "SHOULD";
}

const char *finding_kind(const json_t *finding)
{
    return *text_at(finding, "harm") ? text_at(finding, "harm") : level_of(finding);
}

char *finding_reach(const json_t *finding)
{
    const char *id = text_at(finding, "id");
    double cases = number_at(finding, "cases"), failed = number_at(finding, "failed"),
           tries = number_at(finding, "tries");
    struct evbuffer *out = buffer_new();
    const json_t *language;
    size_t included = json_array_size(json_object_get(finding, "includes")), i;

    evbuffer_add_printf(out, "%.*s", (int)strcspn(id, "/"), id);
    if (included > 0)
        evbuffer_add_printf(out, " and %zu more that follow%s from it", included, included == 1 ? "s" : "");
    evbuffer_add_printf(out, ", %s; %.0f case%s", level_of(finding), cases, cases == 1 ? "" : "s");
    json_array_foreach(json_object_get(finding, "languages"), i, language)
        evbuffer_add_printf(out, "%s%s", i ? ", " : " in ", json_str(language).ptr);
    if (failed < tries)
        evbuffer_add_printf(out, "; intermittent, %.0f of %.0f tries", failed, tries);
    else if (tries > 1)
        buffer_add(out, STR("; steady"));
    if (true_at(finding, "known"))
        buffer_add(out, STR("; known"));
    return buffer_finish(out);
}

char *finding_evidence(const json_t *finding)
{
    struct str expected = json_get_str(finding, "expected"), observed = json_get_str(finding, "observed");
    struct str want = utf8_prefix(expected, SHOWN_BYTES), got = utf8_prefix(observed, SHOWN_BYTES);

    return xasprintf("%s: expected %.*s%s, observed %.*s%s", text_at(finding, "field"), (int)want.len,
                     want.ptr, want.len < expected.len ? "..." : "", (int)got.len, got.ptr,
                     got.len < observed.len ? "..." : "");
}
