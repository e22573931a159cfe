/* The HTML report: the documents as data, and the script of page/ that shows them. */
#include "report/html.h"

#include <openssl/sha.h>
#include <string.h>

#include "common/buffer.h"
#include "common/bytes.h"
#include "common/mem.h"
#include "report/document.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/summary.h"
#include "report/wording.h"
#include "result/findings.h"

#define EMBED(name, file) \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" PAGE_FOLDER "/" file "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

void html_begin(struct evbuffer *out, const char *title)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];

    SHA256((const unsigned char *)page_script, strlen(page_script), digest);
    char *hash = base64_encode((struct str){ (const char *)digest, sizeof(digest) });
    evbuffer_add_printf(out,
                        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n<title>",
                        hash);
    escape_xml(out, str_from(title));
    evbuffer_add_printf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", page_style);
    free(hash);
}

/* In JSON, < occurs only within strings, where its escape means the same and cannot end the element. */
static void add_data(struct evbuffer *out, const json_t *data)
{
    char *text = must(json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(7)));

    buffer_add(out, STR("<script id=\"data\" type=\"application/json\">"));
    for (char *rest = text; rest;) {
        buffer_add(out, str_from(strsep(&rest, "<")));
        if (rest)
            buffer_add(out, STR("\\u003c"));
    }
    buffer_add(out, STR("</script>\n"));
    free(text);
}

static json_t *worded_findings(const json_t *result)
{
    json_t *findings = findings_new(result), *finding;
    size_t i;

    json_array_foreach(findings, i, finding) {
        char *reach = finding_reach(finding), *evidence = finding_evidence(finding);

        json_object_update_new(finding, json_pack("{s:s,s:s,s:s}", "kind", finding_kind(finding), "reach",
                                                  reach, "evidence", evidence));
        free(reach);
        free(evidence);
    }
    return findings;
}

void format_html(struct evbuffer *out, const struct report *report)
{
    json_t *runs = json_array(), *result;
    size_t i;

    html_begin(out, "cellcheck report");
    buffer_add(out, STR("<noscript><main>\n"));
    json_array_foreach(report->results, i, result) {
        char *label = summary_label(result), *counts = summary_counts(result),
             *headline = summary_headline(result);

        json_array_append_new(runs, json_pack("{s:s, s:s, s:o, s:o, s:O}", "label", label, "headline",
                                              headline, "caveats", summary_caveats(result), "findings",
                                              worded_findings(result), "result", result));
        buffer_add(out, STR("<h1>"));
        escape_xml(out, str_from(headline));
        buffer_add(out, STR("</h1><p>"));
        escape_xml(out, str_from(label));
        evbuffer_add_printf(out, ": %s.</p>\n", counts);
        free(headline);
        free(label);
        free(counts);
    }
    buffer_add(out, STR("<p>The rest needs JavaScript. report.md needs none.</p></main></noscript>\n"));
    json_t *data = must(json_pack("{s:o, s:O}", "runs", runs, "benches", report->benches));
    add_data(out, data);
    json_decref(data);
    evbuffer_add_printf(out, "<script>%s</script>\n</body>\n</html>\n", page_script);
}
