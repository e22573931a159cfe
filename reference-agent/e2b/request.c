#include "e2b/request.h"

#include <stdlib.h>

static void read_language(struct code_request *request, const struct flavor *flavor, struct problem *problem)
{
    struct str spelling = field_string(request->body, "language", problem);

    request->language = spelling.len > 0 ? flavor_language(flavor, spelling) : NULL;
}

static void read_code(struct code_request *request, const struct flavor *flavor, struct problem *problem)
{
    const json_t *code = json_object_get(request->body, "code");

    request->code = json_str(code);
    if (!code)
        fields_refuse(problem, 422, "missing", "code", "is required");
    else if (!json_is_string(code))
        fields_refuse(problem, 422, "string_type", "code", "must be a string");
    else if (flavor->needs_code && request->code.len == 0)
        fields_refuse(problem, 422, "string_too_short", "code", "must not be empty");
}

struct problem request_decode_execute(struct code_request *request, const struct flavor *flavor,
                                      struct str body)
{
    struct problem problem = { 0 };

    request->body = fields_parse(body, &problem);
    read_code(request, flavor, &problem);
    request->context_id = field_string(request->body, "context_id", &problem);
    read_language(request, flavor, &problem);
    if (flavor->reads_env)
        field_vars(request->body, "env", &request->vars, &problem);
    field_vars(request->body, "env_vars", &request->vars, &problem);

    uint64_t timeout_ms = flavor->reads_timeout ? field_seconds(request->body, "timeout", 0, &problem) : 0;
    request->timeout_ms = flavor->enforces_timeout ? timeout_ms : 0;

    struct str cwd =
        flavor->cell_cwd == CELL_CWD_IGNORED ? STR("") : field_string(request->body, "cwd", &problem);
    if (cwd.len > 0 && flavor->cell_cwd == CELL_CWD_REFUSED)
        fields_refuse(&problem, 400, NULL, "cwd", "belongs to a context; make one with POST /contexts");
    request->cwd = request->context_id.len > 0 ? STR("") : cwd;
    return problem;
}

struct problem request_decode_context(struct code_request *request, const struct flavor *flavor,
                                      struct str body)
{
    struct problem problem = { 0 };

    request->body = fields_parse(body, &problem);
    read_language(request, flavor, &problem);
    request->cwd = field_string(request->body, "cwd", &problem);
    return problem;
}

void request_clear(struct code_request *request)
{
    json_decref(request->body);
    free(request->language);
    vars_clear(&request->vars);
    *request = (struct code_request){ 0 };
}
