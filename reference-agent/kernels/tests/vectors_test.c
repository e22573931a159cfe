/* The Jupyter side of vectors/. */
#include "core/tests/vectors.h"
#include "kernels/message.h"

static bool has_value(const struct cell_event *event, const struct result_value *wanted)
{
    for (size_t i = 0; i < event->value_count; i++) {
        const struct result_value *value = &event->values[i];

        if (value->field == wanted->field && str_eq(value->text, wanted->text) &&
            (value->field != RESULT_EXTRA || str_eq(value->mime, wanted->mime)))
            return true;
    }
    return false;
}

static bool same_event(const struct cell_event *found, const struct cell_event *wanted)
{
    bool same = found->kind == wanted->kind && found->count == wanted->count &&
                found->is_main == wanted->is_main && found->value_count == wanted->value_count &&
                found->traceback_count == wanted->traceback_count && str_eq(found->name, wanted->name) &&
                str_eq(found->value, wanted->value) &&
                (found->kind == EVENT_RESULT || str_eq(found->text, wanted->text));

    for (size_t i = 0; same && i < wanted->value_count; i++)
        same = has_value(found, &wanted->values[i]);
    for (size_t i = 0; same && i < wanted->traceback_count; i++)
        same = str_eq(found->traceback[i], wanted->traceback[i]);
    return same;
}

TEST(messages_give_the_events_that_the_vectors_say)
{
    json_t *rows = vectors_load("vectors/messages.json", "messages"), *row;
    struct arena *arena = arena_new();
    size_t i;

    json_array_foreach(rows, i, row) {
        const char *content =
            arena_adopt(arena, json_dumps(json_object_get(row, "content"), JSON_ENSURE_ASCII));
        struct cell_event found, wanted;
        bool is_found = message_to_event(arena, json_get_str(row, "type").ptr, str_from(content),
                                         json_is_true(json_object_get(row, "strip_ansi")), &found);
        bool is_wanted = vectors_event(arena, json_object_get(row, "event"), &wanted);

        if (is_found != is_wanted || (is_found && !same_event(&found, &wanted)))
            fail_msg("%s", json_get_str(row, "name").ptr);
    }
    arena_free(arena);
    json_decref(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(messages_give_the_events_that_the_vectors_say) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
