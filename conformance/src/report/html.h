/* Self-contained HTML pages in one style; page/page.css has the classes. */
#pragma once

#include <event2/buffer.h>

/* Writes everything up to and including <body>. The page may then load nothing, and run no script but the
 * report's own. */
void html_begin(struct evbuffer *out, const char *title);
