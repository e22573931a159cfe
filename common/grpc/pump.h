/* Moves bytes between an nghttp2 session, client or server, and its connection. */
#pragma once

#include <event2/bufferevent.h>
#include <nghttp2/nghttp2.h>

#include "common/str.h"

struct pump;

/* Takes over `session` and `socket`, which is connected and closes on free. `plain` says that the socket
 * has no TLS or filter, so the pump may write to it at once rather than on the loop's next turn. The
 * process must ignore SIGPIPE.
 * `closed` runs once, from the loop and outside any nghttp2 callback, when the connection or the session
 * has ended. It may free the pump. */
struct pump *pump_new(struct bufferevent *socket, bool plain, nghttp2_session *session,
                      void (*closed)(void *owner, const char *why), void *owner);
/* Calls nothing back, not even for open streams. Never call it from an nghttp2 callback. Accepts NULL. */
void pump_free(struct pump *pump);

/* Call after each nghttp2_submit_* or resume. All that is submitted until the loop's current callbacks
 * have run leaves in one write, before the loop polls again. */
void pump_flush(struct pump *pump);

/* A header for nghttp2_submit_*, which copies it. */
nghttp2_nv pump_header(const char *name, const char *value);
