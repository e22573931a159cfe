#include "transport/untrusted.h"

#include "common/json.h"

enum { MAX_SAMPLE_BYTES = 16 << 10 };

/* A value of two bytes takes up to 200 once parsed, so containers weigh more. */
static size_t weigh(struct str text)
{
    size_t values = 1;
    bool in_string = false;

    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];

        if (c == '"')
            in_string = !in_string;
        else if (in_string)
            i += c == '\\';
        else
            values += (c == ',') + (c == ':') + 2 * (c == '[') + 3 * (c == '{');
    }
    return values;
}

json_t *untrusted_parse(struct str text)
{
    json_error_t error;
    json_t *value = json_parse(text, &error);

    /* A Python cell may well display an integer of more than 64 bits. */
    if (!value && json_error_code(&error) == json_error_numeric_overflow)
        value =
            json_loadb(text.ptr, text.len, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    return value;
}

json_t *untrusted_json(struct recorder *recorder, struct str text)
{
    return recorder_afford(recorder, weigh(text)) ? untrusted_parse(text) : NULL;
}

void untrusted_reject(struct recorder *recorder, const char *problem, struct str sample)
{
    if (recorder_stopped(recorder))
        return;
    if (sample.len > 0)
        recorder_note(recorder, '<', "%.*s",
                      sample.len < MAX_SAMPLE_BYTES ? (int)sample.len : MAX_SAMPLE_BYTES, sample.ptr);
    recorder_anomaly(recorder, ANOMALY_MALFORMED, "%s", problem);
    recorder_stop(recorder, OUTCOME_BROKEN, "%s", problem);
}
