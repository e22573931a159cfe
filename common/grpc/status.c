#include "common/grpc/status.h"

#include <ctype.h>

#include "common/buffer.h"
#include "common/mem.h"

const char *grpc_status_name(uint64_t status)
{
#define X(name) #name,
    static const char *const names[] = { GRPC_STATUSES(X) };
#undef X

    return names[status < COUNT(names) ? status : GRPC_UNKNOWN];
}

char *grpc_message_encode(struct str text)
{
    struct evbuffer *out = buffer_new();

    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        /* HTTP/2 forbids a space at either end of a header's value. */
        bool edge_space = byte == ' ' && (i == 0 || i == text.len - 1);

        if (byte < ' ' || byte > '~' || byte == '%' || edge_space)
            evbuffer_add_printf(out, "%%%02X", byte);
        else
            evbuffer_add(out, &byte, 1);
    }
    return buffer_finish(out);
}

char *grpc_message_decode(struct str header, size_t *len)
{
    char *text = str_dup(header);
    size_t end = 0;

    for (size_t i = 0; i < header.len; i++) {
        if (text[i] == '%' && isxdigit((unsigned char)text[i + 1]) && isxdigit((unsigned char)text[i + 2])) {
            text[end++] = (char)strtol((char[]){ text[i + 1], text[i + 2], '\0' }, NULL, 16);
            i += 2;
        } else {
            text[end++] = text[i];
        }
    }
    text[end] = '\0';
    if (len)
        *len = end;
    return text;
}
