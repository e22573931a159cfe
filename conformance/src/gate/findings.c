#include "gate/findings.h"

#include "common/buffer.h"
#include "common/utf8.h"
#include "report/escape.h"

enum { MAX_LINES = 8, MAX_LINE_BYTES = 240 };

static const struct {
    const char *verdict, *label;
    int status;
} kinds[FINDING_KINDS] = {
    [FINDING_FAILED] = { "FAIL: the target does not conform", "failed", 1 },
    [FINDING_SLOWER] = { "FAIL: the target is slower than the policy allows", "slower", 4 },
    [FINDING_UNMEASURED] = { "FAIL: too little was measured to let this pass", "unmeasured", 3 },
    [FINDING_NOTE] = { "PASS", "note", 0 },
};

void findings_add(struct findings *findings, enum finding kind, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    PUSH(findings->of[kind].lines, findings->of[kind].count) = xvasprintf(format, args);
    va_end(args);
}

int findings_conclude(struct findings *findings, struct evbuffer *out)
{
    enum finding gravest = 0;

    while (gravest < FINDING_NOTE && findings->of[gravest].count == 0)
        gravest++;
    evbuffer_add_printf(out, "%s\n", kinds[gravest].verdict);
    for (enum finding kind = 0; kind < FINDING_KINDS; kind++) {
        size_t count = findings->of[kind].count;

        for (size_t i = 0; i < count; i++) {
            char *line = findings->of[kind].lines[i];
            struct str shown = utf8_prefix(str_from(line), MAX_LINE_BYTES);

            if (i < MAX_LINES) {
                evbuffer_add_printf(out, "  %-10s  ", kinds[kind].label);
                escape_line(out, shown);
                buffer_add(out, line[shown.len] ? STR("...\n") : STR("\n"));
            }
            free(line);
        }
        if (count > MAX_LINES)
            evbuffer_add_printf(out, "  %-10s  and %zu more\n", kinds[kind].label, count - MAX_LINES);
        free(findings->of[kind].lines);
    }
    return kinds[gravest].status;
}
