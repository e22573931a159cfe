/* Faults in the handling of variables. */
#include <string.h>

#include "faults/layer.h"

static void drop_context_vars(struct context_request *request)
{
    request->vars = NULL;
}

static void drop_vars(struct tap *tap)
{
    vars_clear(&tap->vars);
}

static void keep_vars(struct tap *tap)
{
    vars_merge(&tap->layer->vars, &tap->vars);
    vars_merge(&tap->vars, &tap->layer->vars);
}

static void count_set_up(struct tap *tap)
{
    struct cell_request set_up = tap->request;

    set_up.code = STR("0");
    if (tap->vars.count > 0)
        layer_run(tap->layer, tap->sandbox, set_up);
}

static void unescape_vars(struct tap *tap)
{
    for (size_t i = 0; i < tap->vars.count; i++) {
        struct str value = str_from(tap->vars.items[i].value);

        value = text_replace(tap->arena, text_replace(tap->arena, value, "\\n", "\n"), "\\t", "\t");
        vars_set(&tap->vars, tap->vars.items[i].name, value.ptr);
    }
}

static void drop_sandbox_vars(UNUSED struct layer *layer, struct sandbox *sandbox)
{
    sandbox_set_vars(sandbox, &(struct vars){ 0 });
}

static void add_kept_vars(struct tap *tap)
{
    vars_merge(&tap->vars, &tap->layer->vars);
}

/* `number` is the error's cause. */
static void keep_vars_on_error(struct tap *tap, struct cell_event event)
{
    if (event.kind == EVENT_ERROR && event.cause == tap->layer->fault->number)
        vars_merge(&tap->layer->vars, &tap->vars);
    tap_emit(tap, event);
}

static bool keep_vars_on_hang_up(struct tap *tap)
{
    vars_merge(&tap->layer->vars, &tap->vars);
    return true;
}

static void keep_vars_on_reset(struct tap *tap)
{
    if (memmem(tap->request.code.ptr, tap->request.code.len, "%reset", strlen("%reset")))
        keep_vars(tap);
    else
        add_kept_vars(tap);
}

static void show_vars_in_traceback(struct tap *tap, struct cell_event event)
{
    size_t count = event.traceback_count;
    struct str *lines = arena_alloc(tap->arena, count + tap->vars.count + 1, sizeof(*lines));

    for (size_t i = 0; i < count; i++)
        lines[i] = event.traceback[i];
    for (size_t i = 0; event.kind == EVENT_ERROR && i < tap->vars.count; i++)
        lines[event.traceback_count++] = str_from(tap->vars.items[i].value);
    event.traceback = lines;
    tap_emit(tap, event);
}

static void clear_covered_vars(struct tap *tap)
{
    for (size_t i = 0; i < tap->layer->vars.count && tap->vars.count == 0; i++)
        tap->request.code =
            text_join(tap->arena,
                      str_from(arena_printf(tap->arena, "__import__('os').environ.pop('%s', None)\n",
                                            tap->layer->vars.items[i].name)),
                      tap->request.code);
    vars_clear(&tap->layer->vars);
    vars_merge(&tap->layer->vars, &tap->vars);
}

const struct fault variable_faults[] = {
    { "env-ignored", "Per-call variables are ignored.", .cell = drop_vars },
    { "env-never-restored", "Python's per-call variables stay for all later cells.", .cell = keep_vars,
      .language = "python" },
    { "env-counted", "Setting per-call variables takes a cell of its own, which is counted.",
      .over_http = WARNS, .cell = count_set_up },
    { "env-mangled", "`\\n` and `\\t` in a per-call variable are read as escapes.", .cell = unescape_vars },
    { "context-env-ignored", "gRPC: a new context's variables are ignored.", .create = drop_context_vars },
    { "sandbox-env-ignored", "The sandbox's variables are dropped before a cell runs.",
      .prepare = drop_sandbox_vars },

    { "env-leaks-in-bash", "HTTP: bash's per-call variables stay for all later cells.", .cell = keep_vars,
      .language = "bash" },
    { "env-leaks-in-javascript", "HTTP: JavaScript's per-call variables stay for all later cells.",
      .cell = keep_vars, .language = "javascript" },
    { "env-leaks-after-error", "The variables of a Python cell that fails stay.", .cell = add_kept_vars,
      .event = keep_vars_on_error, .number = CAUSE_CELL, .language = "python" },
    { "env-leaks-after-timeout", "The variables of a Python cell that times out or loses its caller stay.",
      .cell = add_kept_vars, .event = keep_vars_on_error, .number = CAUSE_TIMEOUT,
      .hang_up = keep_vars_on_hang_up, .language = "python" },
    { "env-leaks-after-reset", "The variables of a cell that runs `%reset` stay.", .cell = keep_vars_on_reset,
      .language = "python" },
    { "env-in-traceback", "A traceback shows the values of its cell's variables.",
      .event = show_vars_in_traceback },
    { "env-deleted-afterwards", "A Python variable that a per-call one has covered is deleted, not restored.",
      .cell = clear_covered_vars, .language = "python" },
    { 0 },
};
