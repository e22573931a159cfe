/* A message type, a line break and the content. Whatever a kernel sends, the caller gets sound JSON. */
#include "common/json.h"
#include "common/scan.h"
#include "common/utf8.h"
#include "e2b/ndjson.h"
#include "fuzz/fuzz.h"
#include "kernels/message.h"

static void check_line(const struct cell_event *event, const char *flavor)
{
    struct evbuffer *out = buffer_new();

    ndjson_event(out, flavor_find(flavor), event);
    for (struct str lines = buffer_str(out); lines.len > 0;) {
        struct str line = fuzz_field(&lines, '\n');

        REQUIRE(utf8_valid(line) && scan_check(line));
    }
    evbuffer_free(out);
}

void fuzz(struct str input)
{
    struct arena *arena = arena_new();
    const char *type = arena_dup(arena, fuzz_field(&input, '\n'));
    struct cell_event event = { 0 };

    if (scan_check(input) && message_to_event(arena, type, input, input.len % 2, &event)) {
        REQUIRE(utf8_valid(event.text) && utf8_valid(event.name) && utf8_valid(event.value));
        for (size_t i = 0; i < event.value_count; i++)
            REQUIRE(utf8_valid(event.values[i].mime) && utf8_valid(event.values[i].text));
        for (size_t i = 0; i < event.traceback_count; i++)
            REQUIRE(utf8_valid(event.traceback[i]));
        check_line(&event, NULL);
        check_line(&event, "cube");
    }
    arena_free(arena);
}
