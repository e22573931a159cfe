/* What a cell in a context of its own can tell of a sandbox. */
#include <string.h>

#include "target/interrupt.h"
#include "target/target.h"

enum { SURVEY_MS = 60000, MAX_ARCH_LETTERS = 32 };
/* The cell that shows when a start is announced lasts twice this long. */
enum { HALF_CELL_NS = 200 * 1000 * 1000 };

/* NULL if no context could be made. */
static struct observation *try_cell(struct sandbox *sandbox, struct str code)
{
    struct transport *transport = transport_open(&sandbox->endpoint);
    struct call call = { .deadline_ms = (uint64_t)(SURVEY_MS * sandbox->target->time_scale), .quiet = true };
    struct step step = { .op = OP_CREATE_CONTEXT, .language = STR("python") };
    struct observation *made = transport_call(transport, &step, &call), *seen = NULL;

    if (made->outcome == OUTCOME_OK && made->id.len > 0) {
        call.cancel = interrupt_latch();
        seen = transport_call(transport, &(struct step){ .op = OP_RUN, .context = made->id, .code = code },
                              &call);
        call.cancel = NULL;
        observation_free(
            transport_call(transport, &(struct step){ .op = OP_REMOVE_CONTEXT, .context = made->id }, &call));
    }
    observation_free(made);
    transport_close(transport);
    return seen;
}

char *sandbox_architecture(struct sandbox *sandbox)
{
    struct observation *seen = try_cell(sandbox, STR("import os; print(os.uname().machine)"));
    struct str word = str_trim(seen ? seen->out : STR(""));
    bool is_name = word.len > 0 && word.len < MAX_ARCH_LETTERS &&
                   strspn(word.ptr, "abcdefghijklmnopqrstuvwxyz0123456789_") == word.len;
    char *name = is_name ? str_dup(word) : NULL;

    observation_free(seen);
    return name;
}

bool sandbox_announces_start(struct sandbox *sandbox)
{
    struct target *target = sandbox->target;

    if (target->start == START_UNTRIED) {
        struct observation *seen = try_cell(sandbox, STR("import time; time.sleep(0.4)"));

        if (seen && seen->outcome == OUTCOME_OK)
            target->start = seen->started_ns > 0 && seen->started_ns + HALF_CELL_NS < seen->elapsed_ns
                                ? START_ANNOUNCED
                                : START_SILENT;
        observation_free(seen);
    }
    return target->start != START_SILENT;
}
