#include "jupyter/message.h"

#include <inttypes.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <string.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/mem.h"

#define DELIMITER "<IDS|MSG>"

enum { PARTS = 4, DIGEST_BYTES = 32, SIGNATURE_SIZE = 2 * DIGEST_BYTES + 1 };

/* The protocol gives an empty key an empty signature. */
static struct str sign(const char *key, const struct str parts[PARTS], char signature[SIGNATURE_SIZE])
{
    if (!*key)
        return STR("");

    OSSL_PARAM digest_name[] = { OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 6), OSSL_PARAM_END };
    EVP_MAC *hmac = must(EVP_MAC_fetch(NULL, "HMAC", NULL));
    EVP_MAC_CTX *state = must(EVP_MAC_CTX_new(hmac));
    unsigned char digest[DIGEST_BYTES];
    bool ok = EVP_MAC_init(state, (const unsigned char *)key, strlen(key), digest_name);

    for (int i = 0; ok && i < PARTS; i++)
        ok = EVP_MAC_update(state, (const unsigned char *)parts[i].ptr, parts[i].len);
    if (!ok || !EVP_MAC_final(state, digest, NULL, sizeof(digest)))
        abort();
    EVP_MAC_CTX_free(state);
    EVP_MAC_free(hmac);
    hex_encode(digest, sizeof(digest), signature);
    return str_from(signature);
}

void jupyter_session_init(struct jupyter_session *session, const char *key)
{
    *session = (struct jupyter_session){ .key = key };
    random_hex(session->id, JUPYTER_SESSION_DIGITS);
}

static json_t *new_header(struct jupyter_session *session, const char *type, char id[JUPYTER_ID_SIZE])
{
    char date[CLOCK_ISO_SIZE];

    snprintf(id, JUPYTER_ID_SIZE, "%s_%" PRIu64, session->id, ++session->sent);
    clock_iso(clock_unix_ns(), date);
    return must(json_pack("{ss ss ss ss ss ss}", "msg_id", id, "msg_type", type, "session", session->id,
                          "username", "cellcheck", "date", date, "version", JUPYTER_PROTOCOL_VERSION));
}

struct frames *jupyter_build(struct jupyter_session *session, struct jupyter_draft draft,
                             char id[JUPYTER_ID_SIZE])
{
    char own_id[JUPYTER_ID_SIZE], signature[SIGNATURE_SIZE];
    json_t *objects[PARTS] = { new_header(session, draft.type, id ? id : own_id),
                               draft.parent ? json_incref(draft.parent->header) : NULL, draft.metadata,
                               draft.content };
    char *texts[PARTS];
    struct str parts[PARTS];
    struct frames *frames = frames_new();

    for (int i = 0; i < PARTS; i++) {
        texts[i] = objects[i] ? must(json_dumps(objects[i], JSON_COMPACT)) : NULL;
        parts[i] = texts[i] ? str_from(texts[i]) : STR("{}");
        json_decref(objects[i]);
    }
    for (size_t i = 0; draft.route && i < frames_count(draft.route); i++)
        frames_add(frames, frames_at(draft.route, i));
    frames_add(frames, STR(DELIMITER));
    frames_add(frames, sign(session->key, parts, signature));
    for (int i = 0; i < PARTS; i++) {
        frames_add(frames, parts[i]);
        free(texts[i]);
    }
    return frames;
}

/* NULL on success. Binary buffers after the four parts are ignored. */
static const char *parse_into(struct jupyter_message *message, const struct frames *frames, const char *key)
{
    struct str parts[PARTS];
    char signature[SIGNATURE_SIZE];
    size_t at = 0, count = frames_count(frames);

    while (at < count && !str_is(frames_at(frames, at), DELIMITER))
        frames_add(message->route, frames_at(frames, at++));
    if (count - at < 2 + PARTS)
        return "frames are missing";
    for (int i = 0; i < PARTS; i++)
        parts[i] = frames_at(frames, at + 2 + i);

    struct str claimed = frames_at(frames, at + 1), actual = sign(key, parts, signature);

    if (claimed.len != actual.len || CRYPTO_memcmp(claimed.ptr, actual.ptr, actual.len) != 0)
        return "the signature is wrong";
    message->header = json_parse(parts[0], NULL);
    message->parent_header = json_parse(parts[1], NULL);
    if (!json_is_object(message->parent_header)) {
        json_decref(message->parent_header);
        message->parent_header = must(json_object());
    }
    message->metadata = parts[2];
    message->content = parts[3];
    message->type = json_get_str(message->header, "msg_type").ptr;
    message->parent_id = json_get_str(message->parent_header, "msg_id").ptr;
    return *message->type ? NULL : "the header has no msg_type";
}

struct jupyter_message *jupyter_parse(struct frames *frames, const char *key, const char **why)
{
    struct jupyter_message *message = NEW(struct jupyter_message);

    message->route = frames_new();
    message->frames = frames;
    *why = parse_into(message, frames, key);
    if (*why) {
        jupyter_message_free(message);
        return NULL;
    }
    return message;
}

void jupyter_message_free(struct jupyter_message *message)
{
    if (!message)
        return;
    json_decref(message->header);
    json_decref(message->parent_header);
    frames_free(message->frames);
    frames_free(message->route);
    free(message);
}
