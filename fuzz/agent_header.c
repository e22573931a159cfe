/* A header's value as a token, a Host and an Origin. */
#include "fuzz/fuzz.h"
#include "http/guard.h"
#include "http/token.h"

void fuzz(struct str input)
{
    const char *allowed[] = { "*.sandbox.example" };
    struct options options = { .allowed_hosts = allowed, .allowed_host_count = COUNT(allowed) };
    struct token token = { 0 };
    char *text = str_dup(input);

    REQUIRE(token_check(&token, input) != TOKEN_OK);
    if (!token_install(&token, input))
        REQUIRE(
            token_install(&token, STR("0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef")));
    REQUIRE(token_check(&token, input) != TOKEN_OK);
    token_generate(&token);
    REQUIRE(token_check(&token, input) != TOKEN_OK);

    guard_refusal(&options, text, NULL);
    REQUIRE(guard_refusal(&options, "localhost", text) != NULL);
    free(text);
}
