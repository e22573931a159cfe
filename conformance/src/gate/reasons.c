#include "gate/reasons.h"

#include "common/buffer.h"
#include "common/utf8.h"
#include "report/escape.h"

enum { MAX_LINES = 8, MAX_LINE_BYTES = 240 };

static const struct {
    const char *verdict, *label;
    int status;
} kinds[REASON_KINDS] = {
    [REASON_FAILED] = { "FAIL: the target has failures that are not accepted", "failed", 1 },
    [REASON_SLOWER] = { "FAIL: the target is slower or larger than the policy allows", "slower", 4 },
    [REASON_UNMEASURED] = { "FAIL: too little was measured to let this pass", "unmeasured", 3 },
    [REASON_NOTE] = { "PASS", "note", 0 },
};

void reasons_add(struct reasons *reasons, enum reason kind, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    PUSH(reasons->of[kind].lines, reasons->of[kind].count) = xvasprintf(format, args);
    va_end(args);
}

int reasons_conclude(struct reasons *reasons, struct evbuffer *out)
{
    enum reason gravest = 0;

    while (gravest < REASON_NOTE && reasons->of[gravest].count == 0)
        gravest++;
    evbuffer_add_printf(out, "%s\n", kinds[gravest].verdict);
    for (enum reason kind = 0; kind < REASON_KINDS; kind++) {
        size_t count = reasons->of[kind].count;

        for (size_t i = 0; i < count; i++) {
            char *line = reasons->of[kind].lines[i];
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
        free(reasons->of[kind].lines);
    }
    return kinds[gravest].status;
}
