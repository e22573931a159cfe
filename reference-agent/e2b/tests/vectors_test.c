/* The HTTP side of vectors/. */
#include "core/tests/vectors.h"
#include "e2b/ndjson.h"
#include "e2b/request.h"

static void check_event(const struct cell_event *event, const json_t *row)
{
    struct evbuffer *out = buffer_new();

    if (event)
        ndjson_event(out, flavor_find(NULL), event);
    else
        ndjson_keepalive(out);
    assert_str(buffer_str(out), json_get_str(row, "ndjson").ptr);
    evbuffer_free(out);
}

TEST(events_are_encoded_as_the_vectors_say)
{
    vectors_each_event(check_event);
}

static void check_request(const json_t *row)
{
    json_t *wanted = json_object_get(row, "request"), *envs = json_object_get(wanted, "envs"), *value;
    struct str body = json_get_str(row, "http");
    struct code_request found = { 0 };
    const char *name;

    if (body.len == 0)
        return;
    if (json_object_get(wanted, "code"))
        assert_int_equal(request_decode_execute(&found, flavor_find(NULL), body).status, 0);
    else
        assert_int_equal(request_decode_context(&found, flavor_find(NULL), body).status, 0);
    assert_true(str_eq(found.code, json_get_str(wanted, "code")));
    assert_true(str_eq(found.context_id, json_get_str(wanted, "context_id")));
    assert_true(str_eq(found.cwd, json_get_str(wanted, "cwd")));
    assert_true(str_eq(str_from(found.language), json_get_str(wanted, "language")));
    assert_int_equal(found.vars.count, json_object_size(envs));
    json_object_foreach(envs, name, value)
        assert_string_equal(vars_get(&found.vars, name), json_string_value(value));
    request_clear(&found);
}

TEST(requests_are_decoded_as_the_vectors_say)
{
    vectors_each_request("execute", check_request);
    vectors_each_request("create_context", check_request);
}

TEST(every_spelling_names_its_language)
{
    json_t *rows = vectors_load("vectors/languages.json", "spellings"), *row;
    size_t i;

    json_array_foreach(rows, i, row) {
        char *language = flavor_language(flavor_find(NULL), json_get_str(row, "spelling"));

        assert_str(json_get_str(row, "wire"), language);
        free(language);
    }
    json_decref(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_encoded_as_the_vectors_say),
        cmocka_unit_test(requests_are_decoded_as_the_vectors_say),
        cmocka_unit_test(every_spelling_names_its_language),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
