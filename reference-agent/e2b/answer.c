#include "e2b/answer.h"

#include "common/mem.h"
#include "common/utf8.h"
#include "http/outlet.h"

enum { MAX_ECHOED_ID_BYTES = 128 };

void answer_api_error(struct outlet *outlet, int status, const char *message)
{
    outlet_finish_json(outlet, status, json_pack("{s:i,s:s}", "code", status, "message", message));
}

bool answer_api_problem(struct outlet *outlet, const struct problem *problem)
{
    if (!problem->status)
        return false;

    char *text = problem_text(problem);
    answer_api_error(outlet, problem->status == 501 ? 501 : 400, text);
    free(text);
    return true;
}

void answer_error(struct outlet *outlet, const struct flavor *flavor, int status, const char *message)
{
    if (flavor->detail_errors)
        outlet_finish_json(outlet, status, json_pack("{s:o}", "detail", json_text(str_from(message))));
    else
        outlet->finish(outlet, status, str_from(message));
}

void answer_problem(struct outlet *outlet, const struct flavor *flavor, const struct problem *problem)
{
    char *text = problem_text(problem);

    /* FastAPI's shape. Its `input` would echo code or a variable, so it stays null. */
    if (problem->status == 422)
        outlet_finish_json(outlet, 422,
                           json_pack("{s:[{s:s,s:[s,s*],s:s,s:n}]}", "detail", "type", problem->type, "loc",
                                     "body", problem->field, "msg", text, "input"));
    else
        answer_error(outlet, flavor, problem->status, text);
    free(text);
}

void answer_refusal(struct outlet *outlet, const struct flavor *flavor, enum refusal refusal,
                    struct str context_id)
{
    int status = flavor_status(flavor, refusal);
    struct str id = utf8_prefix(context_id, MAX_ECHOED_ID_BYTES);
    char *text;

    if (status == 404 && id.len > 0)
        text = xasprintf("Context %.*s not found", (int)id.len, id.ptr);
    else if (status == 500)
        text = xasprintf("Failed to create context: %s", refusal_message(refusal));
    else if (refusal == REFUSED_LANGUAGE_WITH_CONTEXT)
        text = xstrdup("Only one of context_id or language can be provided");
    else
        text = xstrdup(refusal == REFUSED_TERMINATING ? SANDBOX_GONE : refusal_message(refusal));
    answer_error(outlet, flavor, status, text);
    free(text);
}
