/* Which steps an SDK's public interface cannot make. */
#include "common/utf8.h"
#include "sdk/sdk.h"

static bool all_text(const struct step *step)
{
    for (size_t i = 0; i < step->env_count; i++)
        if (!utf8_valid(step->envs[i].name) || !utf8_valid(step->envs[i].value))
            return false;
    return utf8_valid(step->code) && utf8_valid(step->language) && utf8_valid(step->context) &&
           utf8_valid(step->cwd);
}

static const char *lacks_for_run(const struct sdk *sdk, const struct step *step)
{
    if (step->cwd.ptr || step->send_timeout)
        return "has no such argument for a cell";
    if (step->context.ptr && !sdk_can(sdk, "contexts"))
        return "has no contexts";
    if (step->language.ptr && !sdk_can(sdk, "language"))
        return "takes no language";
    return step->env_count > 0 && !sdk_can(sdk, "envs") ? "takes no per-call variables" : NULL;
}

static const char *lacks_call(const struct sdk *sdk, const struct step *step)
{
    switch (step->op) {
    case OP_RUN:
        return lacks_for_run(sdk, step);
    case OP_CREATE_CONTEXT:
        if (!sdk_can(sdk, "contexts"))
            return "has no contexts";
        return step->env_count > 0 && !sdk_can(sdk, "context-envs") ? "gives a context no variables" : NULL;
    case OP_LIST_CONTEXTS:
    case OP_RESTART_CONTEXT:
    case OP_REMOVE_CONTEXT:
        return sdk_can(sdk, "manage-contexts") ? NULL : "cannot list, restart or remove contexts";
    case OP_COMMAND:
        if (step->hang_up_at)
            return "cannot hang up on a command";
        return sdk_can(sdk, "commands") ? NULL : "runs no commands";
    case OP_HEALTH:
        return sdk_can(sdk, "health") ? NULL : "has no health call";
    case OP_CANCEL:
        return sdk_can(sdk, "cancel") ? NULL : "cannot cancel a call";
    case OP_REATTACH:
    case OP_RAW:
        return "has no such call";
    default:
        return NULL;
    }
}

const char *sdk_lacks(const struct sdk *sdk, const struct step *step)
{
    if (step->op == OP_HOOK || step->op == OP_ENVD || step->op == OP_JOURNAL)
        return NULL;
    if (step->token != TOKEN_RIGHT || step->unknown_field || step->fields || step->header_count > 0 ||
        step->body.ptr || step->stall_at || step->drop_connection || step->same_connection || !all_text(step))
        return "cannot be made to misbehave";
    if (step->hang_up_at && (step->hang_up_at != PROGRESS_OUTPUT || !sdk_can(sdk, "cancel")))
        return "cannot cancel a call at that point";
    return lacks_call(sdk, step);
}
