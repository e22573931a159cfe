#include "e2b/gunzip.h"

#include <zlib.h>

#include "common/mem.h"

enum { PIECE_BYTES = 256 * 1024, GZIP_ONLY = 16 };

struct gunzip {
    z_stream stream;
    bool at_end; /* of a member, which another may follow */
    unsigned char piece[PIECE_BYTES];
};

struct gunzip *gunzip_new(void)
{
    struct gunzip *gunzip = NEW(struct gunzip);

    if (inflateInit2(&gunzip->stream, GZIP_ONLY + MAX_WBITS) != Z_OK)
        abort();
    return gunzip;
}

void gunzip_free(struct gunzip *gunzip)
{
    if (gunzip)
        inflateEnd(&gunzip->stream);
    free(gunzip);
}

enum gunzip_state gunzip_step(struct gunzip *gunzip, struct evbuffer *in, struct evbuffer *out)
{
    z_stream *stream = &gunzip->stream;
    struct str bytes = buffer_str(in);

    if (gunzip->at_end && bytes.len == 0)
        return GUNZIP_AT_END;
    if (gunzip->at_end)
        inflateReset(stream);
    stream->next_in = (Bytef *)bytes.ptr;
    stream->avail_in = (uInt)bytes.len;
    stream->next_out = gunzip->piece;
    stream->avail_out = PIECE_BYTES;

    int status = inflate(stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        return GUNZIP_MALFORMED;
    evbuffer_drain(in, bytes.len - stream->avail_in);
    evbuffer_add(out, gunzip->piece, PIECE_BYTES - stream->avail_out);
    gunzip->at_end = status == Z_STREAM_END;
    return gunzip->at_end || stream->avail_out == 0 ? GUNZIP_HAS_MORE : GUNZIP_NEED_MORE;
}
