#include "judge/loss.h"

#include <string.h>

#include "common/json.h"
#include "match/blob.h"

static bool is_cut_short(const struct match *match, const struct yaml *matcher, struct str got)
{
    const struct yaml *exact = matcher->kind == YAML_MAP ? yaml_get(matcher, "equals") : matcher;
    struct str want = blob_build(match->arena, exact, match->earlier);

    return got.len == 0 || (got.len < want.len && memcmp(got.ptr, want.ptr, got.len) == 0);
}

enum anomaly loss_in(const struct match *match, const struct yaml *matcher, const json_t *view,
                     const char *field, bool after_loss)
{
    if (strcmp(field, "stdout") == 0 &&
        (after_loss || is_cut_short(match, matcher, json_get_str(view, field))))
        return ANOMALY_LOST_OUTPUT;
    if ((strcmp(field, "text") == 0 || strcmp(field, "results") == 0) &&
        json_array_size(json_object_get(view, "results")) == 0)
        return ANOMALY_LOST_RESULT;
    return ANOMALY_COUNT;
}
