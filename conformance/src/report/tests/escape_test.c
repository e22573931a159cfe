#include "common/buffer.h"
#include "common/tests/check.h"
#include "report/escape.h"

static void as_block(struct evbuffer *out, struct str text)
{
    escape_block(out, text, "# ");
}

TEST(any_bytes_stay_text)
{
    const struct {
        void (*escape)(struct evbuffer *out, struct str text);
        struct str text;
        const char *want;
    } rows[] = {
        { escape_xml, STR("<a b=\"c\">&'\n"), "&#60;a b=&#34;c&#34;&#62;&#38;&#39;&#10;" },
        { escape_xml, STR("\0\x1b\xff\xef\xbf\xbf\xc3\xa9"), "\\x00\\x1b\xef\xbf\xbd\\uffff\xc3\xa9" },
        { escape_markdown, STR("a|b\n![x](y) <i> `c` @d"), "a\\|b\\n\\!\\[x\\](y) \\<i\\> \\`c\\` \\@d" },
        { escape_line, STR("a\r\n\xc2\x9b\xe2\x80\xa8"), "a\\x0d\\n\\x9b\\u2028" },
        { escape_tap, STR("a # SKIP\\\nok"), "a \\# SKIP\\\\\\nok" },
        { as_block, STR("a\nok 1\rb\n"), "# a\n# ok 1\\x0db\n" },
        { as_block, STR(""), "# \n" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        struct evbuffer *out = buffer_new();

        rows[i].escape(out, rows[i].text);
        assert_str(buffer_str(out), rows[i].want);
        evbuffer_free(out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(any_bytes_stay_text) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
