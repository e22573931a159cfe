/* Faults that imitate a slip in a sandbox's template: its start-up scripts, and its server's set-up. */
#include <event2/http.h>
#include <string.h>

#include "faults/layer.h"

enum { LINK_BYTES = 2 << 20 };

/* In each JSON value of a result, `from` becomes `to`. */
static void replace_in_json(struct tap *tap, struct cell_event event)
{
    const struct fault *fault = tap->layer->fault;
    struct result_value *values = arena_alloc(tap->arena, event.value_count + 1, sizeof(*values));

    for (size_t i = 0; i < event.value_count; i++) {
        values[i] = event.values[i];
        if (values[i].is_json)
            values[i].text = text_replace(tap->arena, values[i].text, fault->from, fault->to);
    }
    event.values = values;
    tap_emit(tap, event);
}

static void repeat_display(struct tap *tap, struct cell_event event)
{
    tap_emit(tap, event);
    if (event.kind == EVENT_RESULT && !event.is_main)
        tap_emit(tap, event);
}

static void prefix_in_default(struct tap *tap)
{
    if (tap->request.context_id.len == 0)
        prefix_code(tap);
}

static void prefix_if_vars(struct tap *tap)
{
    if (tap->vars.count > 0)
        prefix_code(tap);
}

static void reapply_sandbox_vars(struct tap *tap)
{
    struct vars merged = sandbox_environment(tap->sandbox);

    vars_merge(&merged, &tap->vars);
    vars_merge(&tap->vars, &merged);
    vars_clear(&merged);
}

static size_t hide_javascript(struct context_info *contexts, size_t count)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++)
        if (strcmp(contexts[i].language, "javascript") != 0)
            contexts[kept++] = contexts[i];
    return kept;
}

static void trip_on_large_cell(struct exchange *exchange, UNUSED struct wire_request *request)
{
    exchange->layer->tripped |= exchange->carries_cell && exchange->body.len > LINK_BYTES;
}

static void trip_on_refusal(struct exchange *exchange)
{
    exchange->layer->tripped |= exchange->status == 400;
}

static void refuse_when_tripped(struct tap *tap)
{
    if (tap->layer->tripped)
        tap->refusal = REFUSED_KERNEL_FAILED;
}

static void prefix_when_tripped(struct tap *tap)
{
    if (tap->layer->tripped)
        prefix_code(tap);
}

static void drop_origin(UNUSED struct exchange *exchange, struct wire_request *request)
{
    evhttp_remove_header(request->headers, "Origin");
}

#define JSON_FORMATTER "shell.display_formatter.formatters['application/json']"

const struct fault template_faults[] = {
    { "json-dropped", "A Python list or dict gives no JSON.", .cell = prefix_code, .language = "python",
      .to = PYTHON("shell.display_formatter.formatters.pop('application/json', None)") },
    { "json-strict", "A Python list or dict that JSON cannot hold fails its cell.", .cell = prefix_code,
      .language = "python",
      .to = PYTHON("import json\n"
                   "for kind in list, dict:\n"
                   "    " JSON_FORMATTER ".for_type(kind, lambda value: json.loads(json.dumps(value)))") },
    { "dates-as-utc", "A time on the full minute with no zone is given as UTC.", .event = replace_in_json,
      .from = ":00\"", .to = ":00Z\"" },
    { "chart-scales-linear", "A chart calls a logarithmic scale linear.", .event = replace_in_json,
      .from = "\"log\"", .to = "\"linear\"" },
    { "display-twice", "What a cell displays arrives twice.", .event = repeat_display },
    { "saved-image-hidden", "A PIL image that a cell saves gives no result.", .cell = prefix_code,
      .language = "python", .to = PYTHON("import os\nos.environ.update(CELLCHECK_SHOW_SAVED_IMAGES='0')") },

    { "default-context-elsewhere", "Python's default context runs in the root directory.",
      .cell = prefix_in_default, .language = "python", .to = PYTHON("import os\nos.chdir('/')") },
    { "env-pasted", "A line is put before a Python cell that has variables.", .cell = prefix_if_vars,
      .language = "python", .to = "pass\n" },
    { "sandbox-env-reapplied", "HTTP: the sandbox's variables are set again for every cell.",
      .cell = reapply_sandbox_vars },
    { "bad-env-not-undone", "HTTP: a refused request costs a Python context its variables.",
      .finish = trip_on_refusal, .cell = prefix_when_tripped, .language = "python",
      .to = PYTHON("import os\nos.environ.clear()") },
    { "bare-imports-broken", "Deno cannot import `fs` without `node:`.", .over_grpc = WARNS,
      .cell = replace_in_code, .from = "from \"fs\"", .to = "from \"node:missing\"" },
    { "prestart-missing", "HTTP: no JavaScript context is listed.", .list = hide_javascript },
    { "large-cell-wedges", "After a cell of over 2 MiB, every cell is refused.", .over_grpc = WARNS,
      .request = trip_on_large_cell, .cell = refuse_when_tripped },
    { "cors-ignored", "HTTP: no answer has CORS headers.", .request = drop_origin },
    { 0 },
};
