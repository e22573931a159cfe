/* The secret that both dialects ask for. */
#pragma once

#include "common/str.h"

enum { TOKEN_MIN_CHARS = 16, TOKEN_MAX_CHARS = 256, TOKEN_DIGEST_BYTES = 32 };

enum token_state {
    TOKEN_AWAITED,  /* nobody is let in until a digest is installed */
    TOKEN_TEXT,     /* `digest` is that of `text` */
    TOKEN_DIGEST,   /* `digest` is that of the bytes which the caller sends as base64url */
    TOKEN_DISABLED, /* everybody is let in */
};

/* Zeroed, it is awaited. It owns no memory. */
struct token {
    enum token_state state;
    char text[TOKEN_MAX_CHARS + 1]; /* empty unless TOKEN_TEXT */
    unsigned char digest[TOKEN_DIGEST_BYTES];
};

/* The failures are in the order in which Rayito's agent checks for them. */
enum token_verdict { TOKEN_OK, TOKEN_MALFORMED, TOKEN_MISSING, TOKEN_NOT_INSTALLED, TOKEN_WRONG };

/* `e2b_` and 40 random hex digits: canonical base64url for Rayito's SDKs, and an API key for E2B's. */
void token_generate(struct token *token);
/* Takes the file's one word. Returns NULL, or what is wrong with the file. */
const char *token_read(struct token *token, const char *path);
/* Takes the SHA-256 of the decoded secret. False, with no change, unless it is 64 lower-case hex digits. */
bool token_install(struct token *token, struct str sha256_hex);

/* Compares in constant time. An empty `offered` is missing. */
enum token_verdict token_check(const struct token *token, struct str offered);
const char *token_message(enum token_verdict verdict);
