/* The JSON scanner must accept what jansson accepts, and read the same values. */
#include "common/json.h"
#include "common/scan.h"
#include "common/utf8.h"
#include "fuzz/fuzz.h"

static void compare(struct arena *arena, struct str slice, const json_t *want)
{
    struct str text = scan_text(arena, slice);

    REQUIRE(utf8_valid(text));
    if (!want)
        return;

    json_t *got = scan_is_string(slice) ? json_text(text) : json_parse(text, NULL);

    REQUIRE(json_equal(got, want));
    json_decref(got);
}

void fuzz(struct str input)
{
    /* jansson skips a NUL byte after a number or a word, which no other reader does. */
    json_t *want = str_has_nul(input)
                       ? NULL
                       : json_loadb(input.ptr, input.len, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    struct arena *arena = arena_new();
    size_t members = 0;

    if (scan_check(input)) {
        compare(arena, str_trim(input), want);
        for (struct str rest = input, key, value; scan_next(&rest, &key, &value); members++) {
            struct str name = scan_text(arena, key);

            compare(arena, value, json_object_getn(want, name.ptr, name.len));
        }
        REQUIRE(!want || members == json_object_size(want));
    } else {
        REQUIRE(!json_is_object(want) || input.len > 2 * SCAN_MAX_DEPTH);
    }
    arena_free(arena);
    json_decref(want);
}
