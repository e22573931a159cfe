#include "e2b/proto_json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/grpc/message.h"
#include "common/json.h"
#include "common/utf8.h"
#include "reference-agent/e2b/files.pb-c.h"
#include "reference-agent/e2b/process.pb-c.h"

static json_t *text_json(ProtobufCBinaryData bytes)
{
    return utf8_valid(pb_str(bytes)) ? json_text(pb_str(bytes)) : NULL;
}

static json_t *base64_json(ProtobufCBinaryData bytes)
{
    char *text = base64_encode(pb_str(bytes));
    json_t *value = json_string(text);

    free(text);
    return value;
}

static json_t *time_json(const Envd__Timestamp *time)
{
    char text[CLOCK_ISO_SIZE];

    clock_iso(time->seconds * 1000000000 + time->nanos, text);
    return json_sprintf("%.*sZ", (int)strcspn(text, "+"), text);
}

static json_t *value_json(const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return proto_json(*(ProtobufCMessage *const *)value);
    case PROTOBUF_C_TYPE_BYTES:
        return (strcmp(field->name, "stdin") == 0 ? base64_json
                                                  : text_json)(*(const ProtobufCBinaryData *)value);
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)value);
    case PROTOBUF_C_TYPE_INT64:
        return json_sprintf("%" PRId64, *(const int64_t *)value);
    case PROTOBUF_C_TYPE_ENUM: /* only responses have one */
        return json_string(
            protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value)->name);
    default:
        return json_integer(*(const uint32_t *)value);
    }
}

static size_t size_of(const ProtobufCFieldDescriptor *field)
{
    return field->type == PROTOBUF_C_TYPE_BYTES     ? sizeof(ProtobufCBinaryData)
           : field->type == PROTOBUF_C_TYPE_MESSAGE ? sizeof(void *)
           : field->type == PROTOBUF_C_TYPE_INT64   ? sizeof(int64_t)
                                                    : sizeof(uint32_t);
}

static bool add_entry(json_t *map, const Envd__Entry *entry)
{
    struct str key = pb_str(entry->key);

    return !str_has_nul(key) && json_object_setn_new(map, key.ptr, key.len, text_json(entry->value)) == 0;
}

static json_t *repeated_json(const ProtobufCFieldDescriptor *field, const char *items, size_t count)
{
    bool is_map = field->descriptor == &envd__entry__descriptor;
    json_t *all = must(is_map ? json_object() : json_array());

    for (size_t i = 0; i < count; i++) {
        const void *item = items + i * size_of(field);

        if (is_map ? !add_entry(all, *(Envd__Entry *const *)item)
                   : json_array_append_new(all, value_json(field, item)) != 0) {
            json_decref(all);
            return NULL;
        }
    }
    return all;
}

static bool is_default(const ProtobufCFieldDescriptor *field, const void *value)
{
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)value)->len == 0;
    return memcmp(value, &(uint64_t){ 0 }, size_of(field)) == 0;
}

static bool add_field(json_t *object, const ProtobufCFieldDescriptor *field, const char *message)
{
    const void *value = message + field->offset;
    bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
    size_t count =
        repeated ? *(const size_t *)(message + field->quantifier_offset) : !is_default(field, value);
    char key[32], *end = key;

    if (count == 0)
        return true;
    for (const char *letter = field->name; *letter; letter++)
        *end++ = *letter == '_' ? (char)toupper(*++letter) : *letter;
    return json_object_setn_new(object, key, (size_t)(end - key),
                                repeated ? repeated_json(field, *(char *const *)value, count)
                                         : value_json(field, value)) == 0;
}

json_t *proto_json(const ProtobufCMessage *message)
{
    if (message->descriptor == &envd__timestamp__descriptor)
        return time_json((const Envd__Timestamp *)message);

    json_t *object = must(json_object());
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        if (!add_field(object, &message->descriptor->fields[i], (const char *)message)) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}
