/* Tells trouble in front of the agent, such as a gateway's refusal or an expired token, from the agent's
 * answer. */
#include "run/trial.h"

enum { WITNESS_MS = 15000 };
enum { UNAUTHORIZED = 401, FORBIDDEN = 403, TOO_MANY = 429, BAD_GATEWAY = 502, GATEWAY_TIMEOUT = 504 };

/* A gRPC agent's own statuses are all below this, so any other came from something that speaks plain HTTP. */
enum { FIRST_HTTP_STATUS = 100 };

/* Whether a call that needs nothing but the token is turned away too. */
static bool refuses_everything(struct trial *trial)
{
    struct call call = { .deadline_ms = 1 + (uint64_t)(WITNESS_MS * trial->options.time_scale),
                         .quiet = true };
    struct observation *seen = transport_call(trial->wire, &(struct step){ .op = OP_LIST_CONTEXTS }, &call);
    bool refused = outcome_is_refusal(seen->outcome) || seen->outcome == OUTCOME_UNREACHABLE;

    observation_free(seen);
    return refused;
}

static bool is_gateways(const struct trial *trial, const struct step *request, const struct observation *seen)
{
    if (trial->job->target->dialect == DIALECT_GRPC)
        return seen->status >= FIRST_HTTP_STATUS;
    if (seen->status == FORBIDDEN)
        return request->token == TOKEN_RIGHT;
    /* An agent answers so itself when envd fails, which only such a case brings about. */
    if (seen->status == BAD_GATEWAY)
        return !trial->job->spec.envd;
    return seen->status == TOO_MANY || seen->status == GATEWAY_TIMEOUT;
}

enum trouble front_trouble(struct trial *trial, const struct step *request, const struct observation *seen,
                           bool failed)
{
    enum operation op = request->op;
    enum outcome outcome = seen->outcome;
    bool reads_only = op == OP_LIST_CONTEXTS || op == OP_HEALTH || op == OP_REATTACH;

    if (outcome == OUTCOME_UNREACHABLE)
        return failed ? TROUBLE_UNSERVED : TROUBLE_NONE;
    /* Nothing stands in front of the reference agent, and a hook has an address of its own. */
    if (trial->job->target->reference || op > OP_RAW || !outcome_is_refusal(outcome))
        return TROUBLE_NONE;
    /* A gateway's refusal must not pass for the agent's either, as its 429 would for a limit. */
    bool blocked = is_gateways(trial, request, seen);

    if (!blocked && failed && request->token == TOKEN_RIGHT && !trial->job->spec.hooks &&
        (outcome == OUTCOME_UNAUTHENTICATED || outcome == OUTCOME_UNAVAILABLE))
        blocked = refuses_everything(trial);
    if (!blocked || (!failed && trial->job->target->dialect == DIALECT_HTTP))
        return TROUBLE_NONE;
    return reads_only || seen->status == UNAUTHORIZED || seen->status == FORBIDDEN || seen->status == TOO_MANY
               ? TROUBLE_UNSERVED
               : TROUBLE_MAYBE_SERVED;
}
