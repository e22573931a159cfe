/* Jupyter messages, to and from signed frames. Nothing here does I/O. */
#pragma once

#include "common/json.h"
#include "jupyter/frames.h"

#define JUPYTER_PROTOCOL_VERSION "5.3"

enum {
    JUPYTER_SESSION_DIGITS = 32,
    JUPYTER_ID_SIZE = JUPYTER_SESSION_DIGITS + sizeof("_18446744073709551615")
};

/* One end of a conversation. */
struct jupyter_session {
    const char *key; /* borrowed */
    char id[JUPYTER_SESSION_DIGITS + 1];
    uint64_t sent;
};

/* A verified message. Its strings last as long as it does. */
struct jupyter_message {
    json_t *header, *parent_header; /* objects */
    const char *type;
    const char *parent_id;        /* empty if it has no parent */
    struct str metadata, content; /* unparsed and unchecked, since they may be huge or odd JSON */
    struct frames *route;         /* the frames before the delimiter: a sender's identity, or a topic */
    struct frames *frames;        /* all of them */
};

/* What to send. Only `type` is needed. */
struct jupyter_draft {
    const char *type;
    json_t *content, *metadata;           /* objects; building takes over these references */
    const struct jupyter_message *parent; /* what it answers */
    const struct frames *route;           /* a reply's is its request's */
};

void jupyter_session_init(struct jupyter_session *session, const char *key);
/* Signed frames, ready to send. The message's id goes to `id`, unless that is NULL. */
struct frames *jupyter_build(struct jupyter_session *session, struct jupyter_draft draft,
                             char id[JUPYTER_ID_SIZE]);

/* Takes over the frames, verifies them and parses the two headers; safe on any thread. Garbage gives
 * NULL, with a constant reason in `*why`. */
struct jupyter_message *jupyter_parse(struct frames *frames, const char *key, const char **why);
/* Accepts NULL. */
void jupyter_message_free(struct jupyter_message *message);
