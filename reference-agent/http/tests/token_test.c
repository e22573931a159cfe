#include "http/token.h"

#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/tests/check.h"

/* SHA-256 of the bytes fb ff, whose base64url is "-_8". */
#define DIGEST "db8fed54159afe40ace5b49d702259fd88c9c4009307181824487baab5c6bdea"

TEST(a_generated_token_admits_only_itself)
{
    struct token token, other;

    token_generate(&token);
    token_generate(&other);
    assert_int_equal(strlen(token.text), 44);
    assert_int_equal(token_check(&token, str_from(token.text)), TOKEN_OK);
    assert_int_equal(token_check(&token, str_from(other.text)), TOKEN_WRONG);
    assert_int_equal(token_check(&token, (struct str){ token.text, 43 }), TOKEN_WRONG);
    assert_int_equal(token_check(&token, STR("")), TOKEN_MISSING);
}

TEST(a_digest_is_of_the_strictly_decoded_secret)
{
    static const struct {
        const char *offered;
        enum token_verdict want;
    } rows[] = {
        { "-_8", TOKEN_OK },        { "-_8=", TOKEN_OK },       { "-_4", TOKEN_WRONG },
        { "+/8", TOKEN_MALFORMED }, { "-_9", TOKEN_MALFORMED }, { "-_8AA", TOKEN_MALFORMED },
        { "a b", TOKEN_MALFORMED }, { "=", TOKEN_WRONG },       { "", TOKEN_MISSING },
    };
    struct token token = { 0 };

    assert_int_equal(token_check(&token, STR("-_8")), TOKEN_NOT_INSTALLED);
    assert_true(token_install(&token, STR(DIGEST)));
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_int_equal(token_check(&token, str_from(rows[i].offered)), rows[i].want);
}

TEST(a_bad_digest_installs_nothing)
{
    struct token token = { 0 };
    char upper[] = DIGEST;

    upper[0] = 'A';
    assert_false(token_install(&token, str_from(upper)));
    assert_false(token_install(&token, STR(DIGEST "00")));
    assert_false(token_install(&token, STR("")));
    assert_int_equal(token.state, TOKEN_AWAITED);
}

TEST(a_file_may_be_saved_as_editors_save_it)
{
    char path[] = "/tmp/token-test-XXXXXX";
    struct token token = { 0 };

    close(mkstemp(path));
    assert_true(file_write(path, STR("too-short\n"), 0600));
    assert_non_null(token_read(&token, path));
    assert_true(file_write(path, STR("0123456789abcdef\nsecond-line\n"), 0600));
    assert_non_null(token_read(&token, path));
    assert_true(file_write(path, STR("\xef\xbb\xbf my.own+secret/word== \r\n"), 0600));
    assert_null(token_read(&token, path));
    assert_int_equal(token_check(&token, STR("my.own+secret/word==")), TOKEN_OK);
    unlink(path);
    assert_non_null(token_read(&token, path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generated_token_admits_only_itself),
        cmocka_unit_test(a_digest_is_of_the_strictly_decoded_secret),
        cmocka_unit_test(a_bad_digest_installs_nothing),
        cmocka_unit_test(a_file_may_be_saved_as_editors_save_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
