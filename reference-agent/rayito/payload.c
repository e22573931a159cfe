#include "rayito/payload.h"

#include "common/json.h"
#include "common/mem.h"

enum { MAX_SECONDS = 28800, MIN_CAP_SECONDS = 120 };

/* Null counts as absent. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

static bool read_seconds(const json_t *value, json_int_t min, uint64_t *seconds)
{
    json_int_t number = json_integer_value(value);

    *seconds = (uint64_t)number;
    return number >= min && number <= MAX_SECONDS;
}

static bool is_text_map(json_t *object)
{
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value)
        if (!json_is_string(value))
            return false;
    return !object || json_is_object(object);
}

static bool read_vars(json_t *object, struct vars *vars)
{
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value)
        if (!vars_add(vars, str_from(key), json_str(value)))
            return false;
    return is_text_map(object);
}

static bool read_lifecycle(const json_t *block, struct payload *payload)
{
    struct str action = json_get_str(block, "on_timeout");
    const json_t *auto_resume = json_object_get(block, "auto_resume");

    payload->pause_at_timeout = str_is(action, "pause");
    payload->auto_resume = json_is_true(auto_resume);
    return read_seconds(json_object_get(block, "timeout_s"), 1, &payload->timeout_s) &&
           read_seconds(json_object_get(block, "cap_s"), MIN_CAP_SECONDS, &payload->cap_s) &&
           payload->cap_s >= payload->timeout_s && json_is_boolean(auto_resume) &&
           (payload->pause_at_timeout || (str_is(action, "kill") && json_is_false(auto_resume)));
}

static const char *read_document(const json_t *document, struct payload *payload)
{
    const json_t *user = member(document, "user"), *workdir = member(document, "workdir");
    const json_t *limits = member(document, "limits"), *cpu = member(limits, "cpu_seconds");
    const json_t *lifecycle = member(document, "lifecycle");

    if (!json_is_object(document))
        return "runHookPayload is not a JSON object inside a string";
    if (json_integer_value(member(document, "v")) != 1)
        return "v must be 1";
    if (!token_install(&payload->token, json_get_str(document, "token_sha256")))
        return "token_sha256 must be 64 lower-case hex digits";
    if ((user && !json_is_string(user)) || (workdir && !json_is_string(workdir)) ||
        str_has_nul(json_str(workdir)))
        return "user and workdir must be strings without NUL";
    if (!read_vars(member(document, "envs"), &payload->vars))
        return "envs must map names without `=` to strings without NUL";
    if (!is_text_map(member(document, "metadata")))
        return "metadata must map names to strings";
    if ((limits && !json_is_object(limits)) || (cpu && !read_seconds(cpu, 1, &payload->cpu_seconds)))
        return "limits.cpu_seconds must be from 1 to 28800";
    if (lifecycle && !read_lifecycle(lifecycle, payload))
        return "lifecycle needs a valid timeout_s, cap_s, on_timeout and auto_resume";
    payload->workdir = workdir ? str_dup(json_str(workdir)) : NULL;
    payload->metadata = json_incref(member(document, "metadata"));
    return NULL;
}

static size_t count_chars(struct str text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xc0) != 0x80;
    return count;
}

const char *payload_parse(struct payload *payload, struct str body)
{
    json_t *envelope = json_parse(body, NULL);
    struct str id = json_get_str(envelope, "microvmId"), text = json_get_str(envelope, "runHookPayload");
    const char *flaw = "runHookPayload exceeds 4096 characters";

    if (count_chars(text) <= PAYLOAD_MAX_CHARS) {
        json_t *document = json_parse(text, NULL);

        flaw = read_document(document, payload);
        json_decref(document);
    }
    if (flaw)
        payload_clear(payload);
    payload->sandbox_id = id.len > 0 ? str_dup(id) : NULL;
    json_decref(envelope);
    return flaw;
}

void payload_clear(struct payload *payload)
{
    free(payload->sandbox_id);
    free(payload->workdir);
    vars_clear(&payload->vars);
    json_decref(payload->metadata);
    *payload = (struct payload){ 0 };
}
