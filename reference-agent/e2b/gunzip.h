/* Inflates a gzip stream a bounded piece at a time. */
#pragma once

#include "common/buffer.h"

enum gunzip_state {
    GUNZIP_AT_END,    /* all input is used, and it may end here */
    GUNZIP_NEED_MORE, /* all input is used */
    GUNZIP_HAS_MORE,  /* call again */
    GUNZIP_MALFORMED,
};

struct gunzip;

struct gunzip *gunzip_new(void);
/* Accepts NULL. */
void gunzip_free(struct gunzip *gunzip);
/* Drains some of `in`, and adds at most 256 KiB to `out`. */
enum gunzip_state gunzip_step(struct gunzip *gunzip, struct evbuffer *in, struct evbuffer *out);
