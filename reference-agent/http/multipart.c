#include "http/multipart.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/mem.h"

/* Unquotes a value in place, and returns what follows it. */
static char *cut_value(char *value)
{
    bool quoted = *value == '"';
    char *in = value + quoted, *out = value;

    for (; *in && *in != (quoted ? '"' : ';'); in++) {
        in += quoted && in[0] == '\\' && (in[1] == '"' || in[1] == '\\');
        *out++ = *in;
    }
    in += *in != '\0';
    *out = '\0';
    return in;
}

char *header_parameter(struct str value, const char *name)
{
    char *copy = str_dup(value), *found = NULL;

    for (char *key = copy + strcspn(copy, ";"), *equals; !found && (equals = strchr(key, '='));) {
        char *next = cut_value(equals + 1);

        *equals = '\0';
        if (strcasecmp(key + strspn(key, "; \t"), name) == 0)
            found = xstrdup(equals + 1);
        key = next;
    }
    free(copy);
    return found;
}

bool multipart_start(struct multipart *multipart, struct str content_type)
{
    char *boundary = header_parameter(content_type, "boundary");
    bool usable = boundary && *boundary && strlen(boundary) <= MULTIPART_MAX_BOUNDARY_CHARS;

    *multipart = (struct multipart){ 0 };
    if (usable)
        snprintf(multipart->delimiter, sizeof(multipart->delimiter), "\r\n--%s", boundary);
    free(boundary);
    return usable;
}

static struct str take(struct str *in, size_t len)
{
    struct str taken = { in->ptr, len };

    *in = (struct str){ in->ptr + len, in->len - len };
    return taken;
}

static const char *find(struct str in, const char *wanted)
{
    return in.len > 0 ? memmem(in.ptr, in.len, wanted, strlen(wanted)) : NULL;
}

/* What follows a delimiter: the two dashes that end the form, or a part's headers. */
static enum multipart_event read_head(struct multipart *multipart, struct str *in, struct str *text)
{
    static const char wanted[] = "\r\nContent-Disposition:";

    if (str_starts(*in, "--")) {
        multipart->place = MULTIPART_AT_END;
        take(in, in->len);
        return MULTIPART_NEED_MORE;
    }

    const char *end = find(*in, "\r\n\r\n");
    if (!end)
        return in->len > MULTIPART_MAX_HEAD_BYTES ? MULTIPART_MALFORMED : MULTIPART_NEED_MORE;

    struct str head = take(in, (size_t)(end - in->ptr) + strlen("\r\n\r\n"));
    if (str_has_nul(head))
        return MULTIPART_MALFORMED;
    for (; head.len >= sizeof(wanted); take(&head, 1)) {
        if (strncasecmp(head.ptr, wanted, strlen(wanted)) == 0) {
            take(&head, strlen(wanted));
            *text = str_trim(take(&head, (size_t)(find(head, "\r\n") - head.ptr)));
            multipart->place = MULTIPART_IN_PART;
            return MULTIPART_BEGIN;
        }
    }
    return MULTIPART_MALFORMED;
}

/* Holds back whatever could be the start of a delimiter. */
static enum multipart_event read_content(struct multipart *multipart, struct str *in, struct str *text)
{
    size_t delimiter_len = strlen(multipart->delimiter);
    const char *end = find(*in, multipart->delimiter);

    if (!end && in->len < delimiter_len)
        return MULTIPART_NEED_MORE;
    if (end != in->ptr) {
        *text = take(in, end ? (size_t)(end - in->ptr) : in->len - delimiter_len + 1);
        return MULTIPART_DATA;
    }
    take(in, delimiter_len);
    multipart->place = MULTIPART_AT_HEAD;
    return MULTIPART_END;
}

enum multipart_event multipart_next(struct multipart *multipart, struct str *in, struct str *text)
{
    const char *first = multipart->delimiter + strlen("\r\n"); /* no line need come before it */

    if (in->len == 0)
        return MULTIPART_NEED_MORE;
    if (multipart->place == MULTIPART_AT_START) {
        if (in->len < strlen(first))
            return MULTIPART_NEED_MORE;
        multipart->place = str_starts(*in, first) ? MULTIPART_AT_HEAD : MULTIPART_IN_PREAMBLE;
        take(in, multipart->place == MULTIPART_AT_HEAD ? strlen(first) : 0);
    }
    while (multipart->place == MULTIPART_IN_PREAMBLE) {
        if (read_content(multipart, in, text) == MULTIPART_NEED_MORE)
            return MULTIPART_NEED_MORE;
    }
    if (multipart->place == MULTIPART_AT_HEAD)
        return read_head(multipart, in, text);
    if (multipart->place == MULTIPART_IN_PART)
        return read_content(multipart, in, text);
    take(in, in->len);
    return MULTIPART_NEED_MORE;
}
