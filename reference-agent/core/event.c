#include "core/event.h"

#include <string.h>

#include "common/mem.h"

struct cell_event cell_event_error(enum error_cause cause, const char *value)
{
    static const char *const names[] = {
        [CAUSE_CELL] = "Error",
        [CAUSE_TIMEOUT] = "ExecutionTimeout",
        [CAUSE_KERNEL_DIED] = "KernelDied",
        [CAUSE_KERNEL_RESTARTED] = "KernelRestarted",
        [CAUSE_CONTEXT_DESTROYED] = "ContextDestroyed",
        [CAUSE_ABORTED] = "ExecutionAborted",
        [CAUSE_OUTPUT_TRUNCATED] = "OutputTruncated",
    };

    return (struct cell_event){
        .kind = EVENT_ERROR, .cause = cause, .name = str_from(names[cause]), .value = str_from(value)
    };
}

static struct str keep(char **room, struct str text)
{
    struct str copy = { *room, text.len };

    if (text.len > 0)
        memcpy(*room, text.ptr, text.len);
    *room += text.len;
    return copy;
}

struct cell_event *cell_event_copy(const struct cell_event *event, size_t *size)
{
    *size = sizeof(*event) + event->text.len + event->name.len + event->value.len;
    for (size_t i = 0; i < event->value_count; i++)
        *size += sizeof(event->values[i]) + event->values[i].mime.len + event->values[i].text.len;
    for (size_t i = 0; i < event->traceback_count; i++)
        *size += sizeof(event->traceback[i]) + event->traceback[i].len;

    struct cell_event *copy = xmalloc(*size);
    struct result_value *values = (struct result_value *)(copy + 1);
    struct str *traceback = (struct str *)(values + event->value_count);
    char *room = (char *)(traceback + event->traceback_count);

    *copy = *event;
    copy->text = keep(&room, event->text);
    copy->name = keep(&room, event->name);
    copy->value = keep(&room, event->value);
    copy->values = values;
    copy->traceback = traceback;
    for (size_t i = 0; i < event->value_count; i++) {
        values[i] = event->values[i];
        values[i].mime = keep(&room, values[i].mime);
        values[i].text = keep(&room, values[i].text);
    }
    for (size_t i = 0; i < event->traceback_count; i++)
        traceback[i] = keep(&room, event->traceback[i]);
    return copy;
}
