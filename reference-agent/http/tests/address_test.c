#include <string.h>
#include <unistd.h>

#include "common/tests/check.h"
#include "http/guard.h"
#include "http/listen.h"

TEST(only_addresses_and_allowed_names_pass_the_guard)
{
    static const struct {
        const char *host;
        bool passes;
    } rows[] = {
        { "127.0.0.1:80", true },
        { "10.0.0.7", true },
        { "[::1]:80", true },
        { "LocalHost:1", true },
        { "agent.test", true },
        { "49999-x.box.test:80", true },
        { NULL, true },
        { "", false },
        { "[::1", false },
        { "other.test", false },
        { "localhost.other.test", false },
        { "127.0.0.1.other.test", false },
        { "agent.test.other.test", false },
        { "xbox.test", false },
    };
    const char *names[] = { "Agent.test", "*.box.test" };
    const struct options options = { .allowed_hosts = names, .allowed_host_count = COUNT(names) };

    for (size_t i = 0; i < COUNT(rows); i++)
        if ((guard_refusal(&options, rows[i].host, NULL) == NULL) != rows[i].passes)
            fail_msg("row %zu", i);
    assert_non_null(guard_refusal(&options, "localhost", "http://localhost"));
    assert_non_null(guard_refusal(&options, "localhost", "null"));
}

TEST(port_zero_picks_a_port_that_is_then_taken)
{
    struct listener first, second;

    assert_null(listener_open(&first, "localhost:0", true));
    assert_true(first.loopback);
    assert_true(str_starts(str_from(first.address), "127.0.0.1:"));
    assert_string_not_equal(first.address, "127.0.0.1:0");
    assert_non_null(listener_open(&second, first.address, true));
    close(first.fd);
}

TEST(bad_or_open_addresses_are_refused_before_binding)
{
    static const char *const malformed[] = { "",       "80",     ":80", "127.0.0.1:", "127.0.0.1:65536",
                                             "::1:80", "[::1]80" };
    struct listener listener;

    for (size_t i = 0; i < COUNT(malformed); i++)
        assert_non_null(strstr(listener_open(&listener, malformed[i], true), "HOST:PORT"));
    assert_non_null(strstr(listener_open(&listener, "0.0.0.0:0", true), "loopback"));
    assert_non_null(strstr(listener_open(&listener, "[::]:0", true), "loopback"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_addresses_and_allowed_names_pass_the_guard),
        cmocka_unit_test(port_zero_picks_a_port_that_is_then_taken),
        cmocka_unit_test(bad_or_open_addresses_are_refused_before_binding),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
