/* Faults that change what the core is asked to do. */
#include <ctype.h>
#include <string.h>

#include "common/json.h"
#include "common/utf8.h"
#include "faults/layer.h"

static bool knows_language(const struct sandbox *sandbox, struct str name)
{
    size_t count;
    const struct language *languages = sandbox_languages(sandbox, &count);

    for (size_t i = 0; i < count; i++)
        if (str_is(name, languages[i].name))
            return true;
    return false;
}

static void drop_language(struct tap *tap)
{
    tap->request.language = STR("");
}

static void swap_language(struct tap *tap)
{
    if (tap->request.context_id.len == 0 && str_is(tap->request.language, tap->layer->fault->from))
        tap->request.language = str_from(tap->layer->fault->to);
}

static void normalise_language(struct tap *tap)
{
    char *name = arena_dup(tap->arena, str_trim(tap->request.language));

    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    tap->request.language = strcmp(name, "js") == 0   ? STR("javascript")
                            : strcmp(name, "ts") == 0 ? STR("typescript")
                                                      : str_from(name);
}

static void drop_unknown_language(struct tap *tap)
{
    if (!knows_language(tap->sandbox, tap->request.language))
        drop_language(tap);
}

/* The HTTP dialect refuses such a cell before the core hears of it. */
static void drop_unknown_json_language(struct exchange *exchange, struct wire_request *request)
{
    const struct tenant *tenant = exchange->layer->agent->tenant;
    json_t *body = json_parse(exchange->body, NULL);

    if (tenant && !knows_language(tenant->sandbox, json_get_str(body, "language")) &&
        json_object_del(body, "language") == 0) {
        request_set_body(request, STR(""));
        json_append(request->body, body, 0);
    }
    json_decref(body);
}

static void start_every_kernel(struct layer *layer, struct sandbox *sandbox)
{
    size_t count;
    const struct language *languages = sandbox_languages(sandbox, &count);
    struct context_info context;

    for (size_t i = 0; i < count; i++)
        if (!sandbox_find_context(sandbox, STR(""), str_from(languages[i].name), &context))
            layer_run(layer, sandbox, (struct cell_request){ .language = str_from(languages[i].name) });
}

static void refuse_first_cell(struct tap *tap)
{
    if (!tap->layer->tripped)
        tap->refusal = REFUSED_KERNEL_FAILED;
    tap->layer->tripped = true;
}

static void use_language_default(struct tap *tap)
{
    tap->request.context_id = STR("");
    tap->request.language = str_from(tap->language);
}

static void drop_unknown_context(struct tap *tap)
{
    struct context_info context;

    if (!sandbox_find_context(tap->sandbox, tap->request.context_id, STR(""), &context))
        tap->request.context_id = STR("");
}

static void hold_second_cell(struct tap *tap)
{
    if (tap->layer->open_cells == 1)
        tap->delay_ms = 1000;
}

static size_t reverse_list(struct context_info *contexts, size_t count)
{
    for (size_t first = 1, end = count; first + 1 < end; first++, end--) {
        struct context_info kept = contexts[first];

        contexts[first] = contexts[end - 1];
        contexts[end - 1] = kept;
    }
    return count;
}

static size_t hide_first(struct context_info *contexts, size_t count)
{
    if (count > 0)
        memmove(contexts, contexts + 1, --count * sizeof(*contexts));
    return count;
}

static void swap_context_language(struct context_request *request)
{
    request->language = STR("python");
}

static void spoil_context_language(struct context_request *request)
{
    if (str_is(request->language, "bash"))
        request->language = STR("none");
}

static void drop_cwd(struct context_request *request)
{
    request->cwd = STR("");
}

static void truncate_code(struct tap *tap)
{
    tap->request.code = utf8_prefix(tap->request.code, 64 * 1024);
}

static void drop_timeout(struct tap *tap)
{
    tap->request.timeout_ms = 0;
}

static void shorten_timeout(struct tap *tap)
{
    tap->request.timeout_ms = (tap->request.timeout_ms + 9) / 10;
}

static void default_timeout(struct tap *tap)
{
    if (tap->request.timeout_ms == 0)
        tap->request.timeout_ms = 100;
}

static void drop_queued_timeout(struct tap *tap)
{
    if (tap->layer->open_cells > 0)
        drop_timeout(tap);
}

static bool ignore_hang_up(UNUSED struct tap *tap)
{
    return false;
}

static void skip_one(struct reattach_request *request)
{
    request->from_seq += request->from_seq > 0;
}

static void replay_all(struct reattach_request *request)
{
    request->from_seq = 1;
}

static bool restart_if_reattached(struct tap *tap)
{
    if (tap->is_reattach)
        tap_restart(tap);
    return true;
}

const struct fault request_faults[] = {
    { "language-ignored", "Every cell runs as if it had named no language.", .cell = drop_language },
    { "default-language-bash", "A cell that names no language or context runs in bash.",
      .cell = swap_language, .from = "", .to = "bash" },
    { "typescript-shares-javascript", "TypeScript cells run in JavaScript's default context.",
      .cell = swap_language, .from = "typescript", .to = "javascript" },
    { "language-normalised", "gRPC: `JS`, `ts` and ` Bash` are taken for languages.",
      .cell = normalise_language },
    { "unknown-language-as-python", "A cell in an unknown language runs in Python.",
      .cell = drop_unknown_language, .request = drop_unknown_json_language, .path = "/execute" },
    { "kernels-eager", "Every language's kernel starts before a cell names it.", .over_http = ALLOWED,
      .prepare = start_every_kernel },
    { "ready-too-early", "The agent reports itself ready, but refuses its first cell.",
      .cell = refuse_first_cell },

    { "contexts-shared", "Every cell runs in its language's default context.", .cell = use_language_default },
    { "unknown-context-as-default", "A cell for an unknown context runs in the default one.",
      .cell = drop_unknown_context },
    { "queue-overtaken", "A cell that arrives while one other runs is held for 1 s, so later ones pass it.",
      .cell = hold_second_cell },
    { "list-reversed", "After the default, contexts are listed newest first.", .list = reverse_list },
    { "list-hides-default", "The default context is not listed.", .over_http = ALLOWED, .list = hide_first },
    { "context-language-ignored", "Every new context runs Python.", .create = swap_context_language },
    { "bash-context-refused", "No bash context can be created.", .create = spoil_context_language },
    { "cwd-ignored", "A new context's working directory is ignored.", .create = drop_cwd },
    { "restart-ignored", "A restart succeeds and does nothing.", .skips_restart = true },
    { "remove-ignored", "A removal succeeds and does nothing.", .skips_destroy = true },

    { "code-truncated", "Only the first 64 KiB of a cell's code run.", .cell = truncate_code },
    { "timeout-ignored", "Timeouts are not enforced.", .cell = drop_timeout },
    { "timeout-early", "A cell gets a tenth of its timeout.", .over_http = WARNS, .cell = shorten_timeout },
    { "timeout-zero-is-short", "A timeout of 0 means 100 ms.", .cell = default_timeout },
    { "timeout-skips-queue", "A cell that arrives while another runs has no timeout.",
      .cell = drop_queued_timeout },
    { "hang-up-ignored", "A cell runs on, or stays queued, after its caller hangs up.",
      .hang_up = ignore_hang_up },

    { "reattach-skips", "gRPC: Reattach starts one event late.", .reattach = skip_one },
    { "reattach-repeats", "gRPC: Reattach always starts from the first event.", .reattach = replay_all },
    { "reattach-hang-up-interrupts", "gRPC: hanging up on Reattach ends the cell.",
      .hang_up = restart_if_reattached },
    { 0 },
};
