/* UTF-8, base64, percent-encoding, and the escapes that reports use. */
#include <string.h>

#include "common/buffer.h"
#include "common/bytes.h"
#include "common/grpc/status.h"
#include "common/json.h"
#include "common/utf8.h"
#include "fuzz/fuzz.h"
#include "report/escape.h"

static void check_utf8(struct str input)
{
    struct evbuffer *whole = buffer_new(), *pieces = buffer_new();
    struct str head = utf8_prefix(input, input.len / 2);
    json_t *by_jansson = json_stringn(input.ptr, input.len);

    REQUIRE(utf8_valid(input) == (by_jansson != NULL));
    utf8_repair(whole, input);
    REQUIRE(utf8_valid(buffer_str(whole)));
    REQUIRE(utf8_valid(input) == str_eq(buffer_str(whole), input));
    utf8_repair(pieces, head);
    utf8_repair(pieces, (struct str){ input.ptr + head.len, input.len - head.len });
    REQUIRE(str_eq(buffer_str(pieces), buffer_str(whole)));
    json_decref(by_jansson);
    evbuffer_free(whole);
    evbuffer_free(pieces);
}

static void check_codec(struct str input, char *(*encode)(struct str), char *(*decode)(struct str, size_t *))
{
    size_t len;
    char *encoded = encode(input);
    char *decoded = decode(str_from(encoded), &len);

    REQUIRE(decoded && str_eq((struct str){ decoded, len }, input));
    free(encoded);
    free(decoded);
    free(decode(input, &len));
}

static void check_escape(struct str input, void (*escape)(struct evbuffer *, struct str), const char *banned)
{
    struct evbuffer *out = buffer_new();

    escape(out, input);
    REQUIRE(utf8_valid(buffer_str(out)) && !str_has_nul(buffer_str(out)));

    char *text = buffer_finish(out);

    REQUIRE(!strpbrk(text, banned));
    free(text);
}

void fuzz(struct str input)
{
    check_utf8(input);
    check_codec(input, base64_encode, base64_decode);
    check_codec(input, grpc_message_encode, grpc_message_decode);
    check_escape(input, escape_xml, "<>\"\x1b");
    check_escape(input, escape_markdown, "\r\n\x1b");
    check_escape(input, escape_line, "\r\n\x1b");
    check_escape(input, escape_tap, "\r\n\x1b");
}
