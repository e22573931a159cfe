#include "e2b/signature.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <string.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "http/query.h"

enum signature_verdict signature_check(struct arena *arena, const struct http_call *call,
                                       const struct token *token)
{
    struct str offered = query_get(arena, call->query, "signature"),
               path = query_get(arena, call->query, "path");
    struct str user = query_get(arena, call->query, "username");
    struct str expiry = query_get(arena, call->query, "signature_expiration");
    uint64_t expiry_s = UINT64_MAX;
    unsigned char digest[SHA256_DIGEST_LENGTH];

    /* A colon in the user would let one signed text be read in two ways. */
    if (token->state != TOKEN_TEXT || str_has_nul(path) || str_has_nul(user) ||
        (user.ptr && strchr(user.ptr, ':')) || (expiry.ptr && !str_to_u64(expiry, INT64_MAX, &expiry_s)))
        return SIGNATURE_WRONG;

    const char *signed_text =
        arena_printf(arena, "%s:%s:%s:%s%s%s", path.ptr ? path.ptr : "",
                     strcmp(call->method, "GET") == 0 ? "read" : "write", user.ptr ? user.ptr : "",
                     token->text, expiry.ptr ? ":" : "", expiry.ptr ? expiry.ptr : "");
    SHA256((const unsigned char *)signed_text, strlen(signed_text), digest);

    const char *encoded =
        arena_adopt(arena, base64_encode((struct str){ (const char *)digest, sizeof(digest) }));
    const char *wanted = arena_printf(arena, "v1_%.*s", (int)strcspn(encoded, "="), encoded);
    if (offered.len != strlen(wanted) || CRYPTO_memcmp(offered.ptr, wanted, offered.len) != 0)
        return SIGNATURE_WRONG;
    return (uint64_t)clock_unix_ns() / 1000000000 > expiry_s ? SIGNATURE_EXPIRED : SIGNATURE_OK;
}
