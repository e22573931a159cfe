/* result.json or bench.json, by the first byte. What is accepted makes a report in every format. */
#include "common/buffer.h"
#include "common/utf8.h"
#include "fuzz/fuzz.h"
#include "report/document.h"
#include "report/formats.h"

void fuzz(struct str input)
{
    static void (*const formats[])(struct evbuffer *, const struct report *) = {
        format_junit,
        format_tap,
        format_markdown,
        format_html,
    };
    bool is_bench = fuzz_choice(&input, 2);
    json_t *document = NULL;

    fuzz_store(is_bench ? BENCH_FILE : RESULT_FILE, input);
    if (!(is_bench ? document_read_bench : document_read_result)(fuzz_folder(), &document))
        return;

    struct report report = { .results = json_array(), .benches = json_array() };

    json_array_append_new(is_bench ? report.benches : report.results, document);
    for (size_t i = 0; i < COUNT(formats); i++) {
        struct evbuffer *out = buffer_new();

        formats[i](out, &report);
        REQUIRE(utf8_valid(buffer_str(out)) && !str_has_nul(buffer_str(out)));
        evbuffer_free(out);
    }
    json_decref(report.results);
    json_decref(report.benches);
}
