/* An upload's bytes as chunks, as a form and as a path. */
#include "files/path.h"
#include "fuzz/fuzz.h"
#include "http/framing.h"
#include "http/multipart.h"

static void read_form(struct str rest)
{
    struct multipart form;
    struct str text;
    enum multipart_event event;

    REQUIRE(multipart_start(&form, STR("multipart/form-data; boundary=b")));
    while ((event = multipart_next(&form, &rest, &text)) != MULTIPART_NEED_MORE &&
           event != MULTIPART_MALFORMED) {
        if (event == MULTIPART_BEGIN)
            free(header_parameter(text, "filename"));
    }
}

void fuzz(struct str input)
{
    struct framing framing = framing_start((struct str){ 0 }, STR("chunked"));
    struct evbuffer *in = buffer_new(), *out = buffer_new();
    char *path = path_resolve(input, "/home");

    buffer_add(in, input);
    framing_take(&framing, in, out);
    REQUIRE(evbuffer_get_length(in) + evbuffer_get_length(out) <= input.len);
    read_form(input);
    REQUIRE(path ? path[0] == '/' : str_has_nul(input));
    free(path);
    evbuffer_free(in);
    evbuffer_free(out);
}
