/* The bodies of the agent's HTTP requests. The first byte picks the route. */
#include <string.h>

#include "e2b/connect.h"
#include "e2b/request.h"
#include "fuzz/fuzz.h"
#include "rayito/payload.h"
#include "reference-agent/e2b/process.pb-c.h"

enum route { EXECUTE, CONTEXTS, RUN_HOOK, START_JSON, START_PROTOBUF, SIGNAL_JSON, SIGNAL_PROTOBUF, ROUTES };

static void check_vars(const struct vars *vars)
{
    for (size_t i = 0; i < vars->count; i++)
        REQUIRE(vars->items[i].name[0] != '\0' && !strchr(vars->items[i].name, '='));
}

static void check_problem(const struct problem *problem)
{
    if (problem->status == 0)
        return;
    REQUIRE(problem->status >= 400);
    free(problem_text(problem));
}

static void decode_code_request(enum route route, struct str body)
{
    static const char *const flavors[] = { NULL, "e2b", "cube" };

    for (size_t i = 0; i < COUNT(flavors); i++) {
        struct code_request request = { 0 };
        struct problem problem = (route == EXECUTE ? request_decode_execute : request_decode_context)(
            &request, flavor_find(flavors[i]), body);

        check_problem(&problem);
        check_vars(&request.vars);
        request_clear(&request);
    }
}

static void decode_payload(struct str body)
{
    struct payload payload = { 0 };
    const char *why = payload_parse(&payload, body);

    REQUIRE(payload.token.state == (why ? TOKEN_AWAITED : TOKEN_DIGEST));
    check_vars(&payload.vars);
    payload_clear(&payload);
}

static void decode_connect(enum route route, struct str body)
{
    bool starts = route == START_JSON || route == START_PROTOBUF;
    struct codec codec = { "", .enveloped = starts,
                           .protobuf = route == START_PROTOBUF || route == SIGNAL_PROTOBUF };
    struct problem problem = { 0 };
    json_t *request = connect_decode(
        codec, body, starts ? &envd__start_request__descriptor : &envd__select_request__descriptor, &problem);

    REQUIRE(request || problem.status != 0);
    check_problem(&problem);
    json_decref(request);
}

void fuzz(struct str input)
{
    enum route route = (enum route)fuzz_choice(&input, ROUTES);

    if (route == EXECUTE || route == CONTEXTS)
        decode_code_request(route, input);
    else if (route == RUN_HOOK)
        decode_payload(input);
    else
        decode_connect(route, input);
}
