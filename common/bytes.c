#include "common/bytes.h"

#include <assert.h>
#include <openssl/evp.h>
#include <unistd.h>

#include "common/mem.h"

void hex_encode(const void *bytes, size_t len, char *out)
{
    for (const unsigned char *at = bytes; len > 0; at++, len--) {
        *out++ = "0123456789abcdef"[*at >> 4];
        *out++ = "0123456789abcdef"[*at & 15];
    }
    *out = '\0';
}

void random_bytes(void *out, size_t len)
{
    if (getentropy(out, len) != 0)
        abort();
}

void random_hex(char *out, size_t digits)
{
    unsigned char bytes[64];

    assert(digits <= 2 * sizeof(bytes));
    random_bytes(bytes, digits / 2);
    hex_encode(bytes, digits / 2, out);
}

char *base64_encode(struct str bytes)
{
    unsigned char *text = xmalloc((bytes.len + 2) / 3 * 4 + 1);

    EVP_EncodeBlock(text, (const unsigned char *)bytes.ptr, (int)bytes.len);
    return (char *)text;
}

char *base64_decode(struct str text, size_t *len)
{
    unsigned char *bytes = xmalloc(text.len / 4 * 3 + 1);
    int padded = text.len % 4 ? -1 : EVP_DecodeBlock(bytes, (const unsigned char *)text.ptr, (int)text.len);

    if (padded < 0) {
        free(bytes);
        return NULL;
    }
    *len = (size_t)padded;
    for (size_t i = 1; i <= 2 && *len > 0 && text.ptr[text.len - i] == '='; i++)
        --*len;
    bytes[*len] = '\0';
    return (char *)bytes;
}
