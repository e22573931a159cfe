/* A Jupyter message, with a line for each frame. The first byte says whether it must be signed. */
#include "fuzz/fuzz.h"
#include "jupyter/message.h"

void fuzz(struct str input)
{
    bool is_signed = fuzz_choice(&input, 2);
    struct frames *frames = frames_new();
    const char *why = NULL;

    while (input.len > 0)
        frames_add(frames, fuzz_field(&input, '\n'));

    struct jupyter_message *message =
        jupyter_parse(frames, is_signed ? "a key that the input lacks" : "", &why);

    REQUIRE(message ? !is_signed && message->type && message->parent_id : why != NULL);
    if (message) {
        struct jupyter_session session;
        struct jupyter_draft reply = { .type = "status", .parent = message, .route = message->route };

        jupyter_session_init(&session, "key");
        frames_free(jupyter_build(&session, reply, NULL));
    }
    jupyter_message_free(message);
}
