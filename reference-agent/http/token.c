#include "http/token.h"

#include <ctype.h>
#include <errno.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <string.h>

#include "common/bytes.h"
#include "common/file.h"
#include "common/mem.h"

static struct str unpadded(struct str text)
{
    while (text.len > 0 && text.ptr[text.len - 1] == '=')
        text.len--;
    return text;
}

static void hash(struct str bytes, unsigned char digest[TOKEN_DIGEST_BYTES])
{
    SHA256((const unsigned char *)bytes.ptr, bytes.len, digest);
}

static void set_text(struct token *token, struct str text)
{
    *token = (struct token){ .state = TOKEN_TEXT };
    memcpy(token->text, text.ptr, text.len);
    hash(unpadded(text), token->digest);
}

void token_generate(struct token *token)
{
    char text[sizeof("e2b_") + 40] = "e2b_";

    random_hex(text + strlen(text), 40);
    set_text(token, str_from(text));
}

static bool is_word(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!isgraph((unsigned char)text.ptr[i]))
            return false;
    return unpadded(text).len >= TOKEN_MIN_CHARS && text.len <= TOKEN_MAX_CHARS;
}

const char *token_read(struct token *token, const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct str text;
    char *content = file_read(path, 4096, &text.len);

    if (!content)
        return strerror(errno);
    text.ptr = content;
    if (str_starts(text, byte_order_mark))
        text = (struct str){ text.ptr + strlen(byte_order_mark), text.len - strlen(byte_order_mark) };
    text = str_trim(text);

    bool valid = is_word(text);
    if (valid)
        set_text(token, text);
    free(content);
    return valid ? NULL : "it must hold one word of 16 to 256 printable ASCII characters";
}

bool token_install(struct token *token, struct str sha256_hex)
{
    struct token next = { .state = TOKEN_DIGEST };
    char *hex = str_dup(sha256_hex);
    bool valid = sha256_hex.len == 2 * sizeof(next.digest) &&
                 strspn(hex, "0123456789abcdef") == sha256_hex.len &&
                 OPENSSL_hexstr2buf_ex(next.digest, sizeof(next.digest), NULL, hex, '\0');

    if (valid)
        *token = next;
    free(hex);
    return valid;
}

/* Hashes what `text` decodes to. False unless it is canonical, unpadded base64url. */
static bool hash_decoded(struct str text, unsigned char digest[TOKEN_DIGEST_BYTES])
{
    char standard[TOKEN_MAX_CHARS + 4];
    struct str padded = { standard, (text.len + 3) / 4 * 4 }, secret;

    if (text.len > TOKEN_MAX_CHARS)
        return false;
    memset(standard, '=', sizeof(standard));
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];

        if (!isalnum((unsigned char)c) && c != '-' && c != '_')
            return false;
        standard[i] = c == '-' ? '+' : c == '_' ? '/' : c;
    }

    char *bytes = base64_decode(padded, &secret.len);
    if (!bytes)
        return false;
    secret.ptr = bytes;
    hash(secret, digest);

    /* Only a text whose spare bits are zero survives the round trip. */
    char *again = base64_encode(secret);
    bool canonical = str_is(padded, again);
    free(again);
    free(bytes);
    return canonical;
}

enum token_verdict token_check(const struct token *token, struct str offered)
{
    unsigned char digest[TOKEN_DIGEST_BYTES];

    if (token->state == TOKEN_DISABLED)
        return TOKEN_OK;
    if (offered.len == 0)
        return TOKEN_MISSING;
    if (token->state == TOKEN_TEXT)
        hash(unpadded(offered), digest);
    else if (!hash_decoded(unpadded(offered), digest))
        return TOKEN_MALFORMED;
    if (token->state == TOKEN_AWAITED)
        return TOKEN_NOT_INSTALLED;
    return CRYPTO_memcmp(digest, token->digest, sizeof(digest)) == 0 ? TOKEN_OK : TOKEN_WRONG;
}

const char *token_message(enum token_verdict verdict)
{
    static const char *const messages[] = {
        [TOKEN_OK] = "",
        [TOKEN_MALFORMED] = "the access token is not base64url",
        [TOKEN_MISSING] = "the request has no access token",
        [TOKEN_NOT_INSTALLED] = "no access token is installed: the run hook has not delivered one",
        [TOKEN_WRONG] = "the access token is wrong",
    };

    return messages[verdict];
}
