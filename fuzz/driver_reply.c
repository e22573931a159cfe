/* An SDK driver's reply. The first two bytes pick the operation and the dialect. */
#include "common/json.h"
#include "fuzz/fuzz.h"
#include "sdk/messages.h"
#include "transport/recorder.h"

void fuzz(struct str input)
{
    struct step step = { .op = (enum operation)fuzz_choice(&input, OP_HEALTH + 1) };
    enum dialect dialect = (enum dialect)fuzz_choice(&input, 2);
    json_t *reply = json_parse(input, NULL);

    if (json_is_object(reply)) {
        struct recorder *recorder = recorder_new(NULL, &step, NULL);

        record_reply(recorder, &step, dialect, reply);
        observation_free(recorder_finish(recorder));
    }
    json_decref(reply);
}
