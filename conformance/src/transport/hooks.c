#include "transport/hooks.h"

#include <openssl/sha.h>
#include <string.h>

#include "common/buffer.h"
#include "common/bytes.h"
#include "common/json.h"
#include "transport/pairs.h"
#include "transport/status.h"
#include "transport/untrusted.h"
#include "transport/web.h"

/* The digest is of the token's decoded bytes. A token that is not base64url is passed on as it is, which
 * makes the payload invalid. */
static json_t *token_digest(const char *token)
{
    char *padded = xasprintf("%s%.*s", token, (int)(-strlen(token) % 4), "===");
    unsigned char digest[SHA256_DIGEST_LENGTH];
    char hex[2 * sizeof(digest) + 1] = "not a digest";
    size_t len;

    for (char *at = padded; (at = strpbrk(at, "-_")) != NULL;)
        *at = *at == '-' ? '+' : '/';

    char *secret = base64_decode(str_from(padded), &len);

    if (secret)
        hex_encode(SHA256((const unsigned char *)secret, len, digest), sizeof(digest), hex);
    free(secret);
    free(padded);
    return json_string(hex);
}

/* As Rayito's SDK writes it: a JSON document inside a string. */
static void encode_run(struct evbuffer *body, const struct endpoint *endpoint, const struct step *step)
{
    const char *token = headers_token(endpoint, step->token);
    json_t *payload = must(json_pack("{s:i,s:s,s:s}", "v", 1, "user", "user", "workdir", "/home/user"));
    struct evbuffer *text = buffer_new();

    if (token)
        json_object_set_new(payload, "token_sha256", token_digest(token));
    if (step->env_count > 0)
        json_object_set_new(payload, "envs", pairs_json(step->envs, step->env_count));
    json_append(text, pairs_overlay(payload, step), JSON_SORT_KEYS | JSON_ENSURE_ASCII);

    json_t *envelope = must(json_object());

    pairs_set(envelope, "microvmId", str_from(endpoint->sandbox_id ? endpoint->sandbox_id : "cellcheck"));
    pairs_set(envelope, "runHookPayload", buffer_str(text));
    json_append(body, envelope, 0);
    json_decref(envelope);
    json_decref(payload);
    evbuffer_free(text);
}

/* rayd answers 200 even to a caller that it turns away, since any other status ends its MicroVM. */
static void take_answer(struct recorder *recorder, const struct step *step,
                        const struct web_response *response)
{
    json_t *reply = untrusted_json(recorder, response->body);
    struct str outcome = json_get_str(reply, "outcome");

    if (str_is(outcome, "peer_refused") || str_is(outcome, "sandbox_origin"))
        recorder_stop(recorder, OUTCOME_UNREACHABLE,
                      "the agent takes no `%s` hook from this local user (%s); a root rayd turns away uids "
                      "1000 to 65535, so run cellcheck as another, such as 993",
                      step->name, outcome.ptr);
    else
        status_take_http(recorder, response->status, response->body);
    json_decref(reply);
}

void hooks_perform(const struct endpoint *endpoint, const struct step *step, struct recorder *recorder)
{
    struct arena *arena = arena_new();
    struct evbuffer *body = buffer_new();
    struct web *web = web_new(endpoint); /* Rayito serves one hook a connection */
    struct headers headers = { 0 };
    struct web_response response;

    if (step->body.ptr)
        buffer_add(body, step->body);
    else if (str_is(str_from(step->name), "run"))
        encode_run(body, endpoint, step);
    headers_set(&headers, "Content-Type", "application/json");

    struct web_request request = {
        .address = address_parse(arena, endpoint->hooks_url),
        .method = "POST",
        .path = arena_printf(arena, "/aws/lambda-microvms/runtime/v1/%s", str_from(step->name).ptr),
        .headers = &headers,
        .body = buffer_str(body),
    };

    if (headers_complete(&headers, (const char *const[]){ NULL }, &(struct endpoint){ 0 }, step, recorder) &&
        web_request(web, &request, recorder, &response))
        take_answer(recorder, step, &response);
    free(headers.items);
    web_free(web);
    evbuffer_free(body);
    arena_free(arena);
}
