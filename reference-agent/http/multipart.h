/* Reads multipart/form-data as it arrives. It does no I/O. */
#pragma once

#include "common/str.h"

enum { MULTIPART_MAX_BOUNDARY_CHARS = 70, MULTIPART_MAX_HEAD_BYTES = 16 * 1024 };

struct multipart {
    enum {
        MULTIPART_AT_START,
        MULTIPART_IN_PREAMBLE,
        MULTIPART_AT_HEAD,
        MULTIPART_IN_PART,
        MULTIPART_AT_END
    } place;
    char delimiter[sizeof("\r\n--") + MULTIPART_MAX_BOUNDARY_CHARS];
};

enum multipart_event {
    MULTIPART_NEED_MORE,
    MULTIPART_BEGIN, /* the text is the part's Content-Disposition */
    MULTIPART_DATA,
    MULTIPART_END,
    MULTIPART_MALFORMED,
};

/* False unless the Content-Type has a usable boundary. */
bool multipart_start(struct multipart *multipart, struct str content_type);
/* Moves `in` past what it has read; offer the rest again with more. `*text` borrows from it. */
enum multipart_event multipart_next(struct multipart *multipart, struct str *in, struct str *text);

/* The parameter `name` of a header's value, unquoted, for the caller to free. NULL if there is none. */
char *header_parameter(struct str value, const char *name);
