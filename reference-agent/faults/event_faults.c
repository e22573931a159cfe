/* Faults that change a cell's events before a dialect encodes them. */
#include "common/utf8.h"
#include "faults/layer.h"

#define BIT(number) (1U << (number))

enum { RATE_LIMIT_BYTES = 256 * 1024, ELIDE_BYTES = 1000, SLOW_CELL_MS = 20 };

static bool is_output(struct cell_event event)
{
    return event.kind == EVENT_STDOUT || event.kind == EVENT_STDERR;
}

static bool is_timeout(struct cell_event event)
{
    return event.kind == EVENT_ERROR && event.cause == CAUSE_TIMEOUT;
}

/* `number` is a set of kinds. */
static void drop_kinds(struct tap *tap, struct cell_event event)
{
    if (!(tap->layer->fault->number & BIT(event.kind)))
        tap_emit(tap, event);
}

/* `number` is a set of causes. */
static void drop_errors(struct tap *tap, struct cell_event event)
{
    if (event.kind != EVENT_ERROR || !(tap->layer->fault->number & BIT(event.cause)))
        tap_emit(tap, event);
}

static void repeat_error(struct tap *tap, struct cell_event event)
{
    tap_emit(tap, event);
    if (event.kind == EVENT_ERROR)
        tap_emit(tap, event);
}

static void skip_number(struct tap *tap, struct cell_event event)
{
    tap->next_seq += event.kind == EVENT_END;
    tap_emit(tap, event);
}

static void fix_execution_id(struct tap *tap, struct cell_event event)
{
    event.execution_id = "exec-1";
    tap_emit(tap, event);
}

static void merge_stderr(struct tap *tap, struct cell_event event)
{
    if (event.kind == EVENT_STDERR)
        event.kind = EVENT_STDOUT;
    tap_emit(tap, event);
}

static void hold_output(struct tap *tap, struct cell_event event)
{
    tap->held = event.kind != EVENT_STARTED && event.kind != EVENT_END;
    tap_emit(tap, event);
}

static void limit_output(struct tap *tap, struct cell_event event)
{
    tap->seen += event.text.len;
    if (!is_output(event) || tap->seen <= RATE_LIMIT_BYTES)
        tap_emit(tap, event);
}

static void fix_count(struct tap *tap, struct cell_event event)
{
    event.count = 1;
    tap_emit(tap, event);
}

static void drop_traceback(struct tap *tap, struct cell_event event)
{
    event.traceback_count = 0;
    tap_emit(tap, event);
}

static struct str colour(struct tap *tap, struct str text)
{
    return text_join(tap->arena, STR("\x1b[31m"), text_join(tap->arena, text, STR("\x1b[0m")));
}

static void colour_traceback(struct tap *tap, struct cell_event event)
{
    struct str *lines = arena_alloc(tap->arena, event.traceback_count + 1, sizeof(*lines));

    for (size_t i = 0; i < event.traceback_count; i++)
        lines[i] = colour(tap, event.traceback[i]);
    event.traceback = lines;
    tap_emit(tap, event);
}

static void delay_end(struct tap *tap, struct cell_event event)
{
    if (event.kind == EVENT_END)
        tap_hold(tap, SLOW_CELL_MS);
    tap_emit(tap, event);
}

static void run_for_ever(struct tap *tap)
{
    tap->request.timeout_ms = 0;
}

static void restart_at_end(struct tap *tap, struct cell_event event)
{
    tap_emit(tap, event);
    if (event.kind == EVENT_END)
        tap_restart(tap);
}

static void rename_timeout(struct tap *tap, struct cell_event event)
{
    if (is_timeout(event)) {
        event.name = STR("KeyboardInterrupt");
        event.value = STR("");
    }
    tap_emit(tap, event);
}

static void reword_timeout(struct tap *tap, struct cell_event event)
{
    if (is_timeout(event))
        event.value = STR("too slow");
    tap_emit(tap, event);
}

static void restart_after_timeout(struct tap *tap, struct cell_event event)
{
    tap->seen += is_timeout(event);
    if (tap->seen > 0)
        restart_at_end(tap, event);
    else
        tap_emit(tap, event);
}

static void trip_on_timeout(struct tap *tap, struct cell_event event)
{
    tap->layer->tripped |= is_timeout(event);
    tap_emit(tap, event);
}

/* Over HTTP a timeout is mostly a caller that hangs up. */
static bool trip_on_hang_up(struct tap *tap)
{
    tap->layer->tripped = true;
    return true;
}

static bool restart_on_hang_up(struct tap *tap)
{
    tap_restart(tap);
    return true;
}

static void hold_if_tripped(struct tap *tap)
{
    if (tap->layer->tripped)
        tap->delay_ms = UINT32_MAX;
}

static void refuse_if_tripped(struct tap *tap)
{
    if (tap->layer->tripped)
        tap->refusal = REFUSED_KERNEL_FAILED;
}

static void demote_result(struct tap *tap, struct cell_event event)
{
    event.is_main = false;
    tap_emit(tap, event);
}

static void drop_display(struct tap *tap, struct cell_event event)
{
    if (event.kind != EVENT_RESULT || event.is_main)
        tap_emit(tap, event);
}

/* `number` is a result's field. */
static void drop_field(struct tap *tap, struct cell_event event)
{
    struct result_value *kept = arena_alloc(tap->arena, event.value_count + 1, sizeof(*kept));
    size_t count = 0;

    for (size_t i = 0; i < event.value_count; i++)
        if (event.values[i].field != tap->layer->fault->number)
            kept[count++] = event.values[i];
    event.values = kept;
    event.value_count = count;
    tap_emit(tap, event);
}

static void edit_text(struct tap *tap, struct cell_event event, struct str (*edit)(struct tap *, struct str))
{
    struct result_value *values = arena_alloc(tap->arena, event.value_count + 1, sizeof(*values));

    for (size_t i = 0; i < event.value_count; i++) {
        values[i] = event.values[i];
        if (values[i].field == RESULT_TEXT)
            values[i].text = edit(tap, values[i].text);
    }
    event.values = values;
    tap_emit(tap, event);
}

static void colour_result(struct tap *tap, struct cell_event event)
{
    edit_text(tap, event, colour);
}

static struct str elide(struct tap *tap, struct str text)
{
    return text.len > ELIDE_BYTES ? text_join(tap->arena, utf8_prefix(text, ELIDE_BYTES), STR("...")) : text;
}

static void elide_result(struct tap *tap, struct cell_event event)
{
    edit_text(tap, event, elide);
}

static struct str requote(struct tap *tap, struct str text)
{
    return text_replace(tap->arena, text, "'", tap->layer->fault->to);
}

static void requote_result(struct tap *tap, struct cell_event event)
{
    edit_text(tap, event, requote);
}

const struct fault event_faults[] = {
    { "started-missing", "A stream has no start event.", .event = drop_kinds, .number = BIT(EVENT_STARTED) },
    { "never-ends", "A cell has no timeout, and its stream stays open with no end event.",
      .cell = run_for_ever, .event = drop_kinds, .number = BIT(EVENT_END) },
    { "slow-cells", "Legal: each cell's end event comes 20 ms late.", .event = delay_end },
    { "seq-gap", "gRPC: the end event skips a number.", .event = skip_number },
    { "execution-id-constant", "gRPC: every execution has the id `exec-1`.", .event = fix_execution_id },
    { "count-stuck", "The execution count is always 1.", .event = fix_count },
    { "state-lost", "A context is restarted after each cell.", .event = restart_at_end },

    { "stdout-dropped", "stdout is lost.", .event = drop_kinds, .number = BIT(EVENT_STDOUT) },
    { "stderr-dropped", "stderr is lost.", .event = drop_kinds, .number = BIT(EVENT_STDERR) },
    { "stderr-as-stdout", "stderr arrives as stdout.", .event = merge_stderr },
    { "output-buffered", "Output is held back until the cell ends.", .event = hold_output },
    { "output-rate-limited", "A cell's output past 256 KiB is dropped without a word.",
      .event = limit_output },

    { "error-dropped", "A cell's own error is not reported.", .event = drop_errors,
      .number = BIT(CAUSE_CELL) },
    { "bash-exit-ignored", "A bash cell's exit status is not reported.", .event = drop_errors,
      .language = "bash", .number = BIT(CAUSE_CELL) },
    { "restart-silent", "A cell that a restart or removal ends reports no error.", .event = drop_errors,
      .number = BIT(CAUSE_KERNEL_RESTARTED) | BIT(CAUSE_CONTEXT_DESTROYED) },
    { "kernel-death-silent", "A cell whose kernel dies reports no error.", .event = drop_errors,
      .number = BIT(CAUSE_KERNEL_DIED) },
    { "abort-silent", "A cell that the kernel aborts reports no error.", .event = drop_errors,
      .number = BIT(CAUSE_ABORTED) },
    { "truncation-silent", "A reader that is cut off gets no error.", .event = drop_errors,
      .number = BIT(CAUSE_OUTPUT_TRUNCATED) },
    { "error-twice", "Each error is sent twice.", .over_grpc = WARNS, .event = repeat_error },
    { "traceback-dropped", "Errors have no traceback.", .event = drop_traceback },
    { "traceback-coloured", "Tracebacks hold ANSI colours.", .over_http = WARNS, .event = colour_traceback },

    { "timeout-misnamed", "A timeout is reported as KeyboardInterrupt.", .over_http = WARNS,
      .event = rename_timeout },
    { "timeout-reworded", "The error of a timeout does not give its length.", .over_http = ALLOWED,
      .event = reword_timeout },
    { "timeout-restarts", "Every timeout costs the context its state.", .event = restart_after_timeout,
      .hang_up = restart_on_hang_up },
    { "timeout-wedges", "After a timeout, every cell is refused.", .cell = refuse_if_tripped,
      .event = trip_on_timeout, .hang_up = trip_on_hang_up },
    { "timeout-hangs-next", "After a timeout, no cell is answered.", .cell = hold_if_tripped,
      .event = trip_on_timeout, .hang_up = trip_on_hang_up },

    { "result-never-main", "No result is marked as the main one.", .event = demote_result },
    { "display-dropped", "What a cell displays is lost.", .event = drop_display },
    { "html-dropped", "Results lose their HTML.", .event = drop_field, .number = RESULT_HTML },
    { "png-dropped", "Results lose their PNG.", .event = drop_field, .number = RESULT_PNG },
    { "chart-dropped", "Results lose their chart.", .event = drop_field, .number = RESULT_CHART },
    { "data-dropped", "Results lose their data.", .event = drop_field, .number = RESULT_DATA },
    { "extra-dropped", "Results lose their other MIME types.", .event = drop_field, .number = RESULT_EXTRA },
    { "result-coloured", "A result's text holds ANSI colours.", .event = colour_result },
    { "result-elided", "A result's text is cut at 1,000 bytes.", .over_http = WARNS, .event = elide_result },
    { "quotes-stripped", "A result's text loses its single quotes.", .event = requote_result, .to = "" },
    { "quotes-doubled", "A result's single quotes are doubled.", .event = requote_result, .to = "''" },
    { 0 },
};
