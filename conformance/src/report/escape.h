/* Text from a target or a user stays text in every format. Each function takes any bytes, repairs what
 * is not UTF-8, and shows a control character as its escape, such as \x1b. */
#pragma once

#include <event2/buffer.h>

#include "common/str.h"

/* For XML and HTML: in an element or a quoted attribute. */
void escape_xml(struct evbuffer *out, struct str text);
/* For Markdown: within a line or a table cell. */
void escape_markdown(struct evbuffer *out, struct str text);
/* For a terminal or a log: on one line. */
void escape_line(struct evbuffer *out, struct str text);
/* The description of a TAP test, where # would start a directive. */
void escape_tap(struct evbuffer *out, struct str text);
/* Lines that each start with `indent` and end with a newline. */
void escape_block(struct evbuffer *out, struct str text, const char *indent);
