#include "common/grpc/message.h"

#include <arpa/inet.h>
#include <string.h>

struct str pb_str(ProtobufCBinaryData bytes)
{
    return bytes.len > 0 ? (struct str){ (const char *)bytes.data, bytes.len } : STR("");
}

ProtobufCBinaryData pb_bytes(struct str text)
{
    return (ProtobufCBinaryData){ .len = text.len, .data = (uint8_t *)(text.len > 0 ? text.ptr : "") };
}

ProtobufCBinaryData *pb_bytes_array(struct arena *arena, const struct str *texts, size_t count)
{
    ProtobufCBinaryData *array = arena_alloc(arena, count + 1, sizeof(*array));

    for (size_t i = 0; i < count; i++)
        array[i] = pb_bytes(texts[i]);
    return array;
}

void pb_encode(struct evbuffer *out, const ProtobufCMessage *message)
{
    size_t size = protobuf_c_message_get_packed_size(message);
    struct evbuffer_iovec space;

    if (size == 0)
        return;
    if (evbuffer_reserve_space(out, (ev_ssize_t)size, &space, 1) != 1)
        abort();
    space.iov_len = protobuf_c_message_pack(message, space.iov_base);
    evbuffer_commit_space(out, &space, 1);
}

static void *allocate(void *arena, size_t size)
{
    return arena_alloc(arena, 1, size);
}

static void keep(UNUSED void *arena, UNUSED void *block)
{
}

void *pb_decode(struct arena *arena, const ProtobufCMessageDescriptor *type, struct str bytes)
{
    ProtobufCAllocator allocator = { .alloc = allocate, .free = keep, .allocator_data = arena };

    return protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
}

Rayito__Entry *pb_entry(struct arena *arena, struct str key, struct str value)
{
    Rayito__Entry *entry = ARENA_NEW(arena, Rayito__Entry);

    rayito__entry__init(entry);
    entry->key = pb_bytes(key);
    entry->value = pb_bytes(value);
    return entry;
}

bool pb_get_optional(const ProtobufCMessage *message, unsigned number, struct str *value)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    const char *base = (const char *)message;

    if (*(const uint32_t *)(base + field->quantifier_offset) != number)
        return false;
    *value = pb_str(*(const ProtobufCBinaryData *)(base + field->offset));
    return true;
}

void pb_set_optional(ProtobufCMessage *message, unsigned number, struct str value)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    char *base = (char *)message;

    *(uint32_t *)(base + field->quantifier_offset) = number;
    *(ProtobufCBinaryData *)(base + field->offset) = pb_bytes(value);
}

void grpc_frame(struct evbuffer *out, struct evbuffer *message)
{
    uint8_t prefix[GRPC_PREFIX_BYTES] = { 0 };
    uint32_t len = htonl((uint32_t)evbuffer_get_length(message));

    memcpy(prefix + 1, &len, sizeof(len));
    evbuffer_add(out, prefix, sizeof(prefix));
    evbuffer_add_buffer(out, message);
}

enum grpc_unframed grpc_unframe(struct evbuffer *in, size_t max_bytes, struct evbuffer *message)
{
    uint8_t prefix[GRPC_PREFIX_BYTES];
    uint32_t len;

    if (evbuffer_copyout(in, prefix, sizeof(prefix)) < GRPC_PREFIX_BYTES)
        return GRPC_NEED_MORE;
    memcpy(&len, prefix + 1, sizeof(len));
    len = ntohl(len);
    if (prefix[0] != 0)
        return GRPC_COMPRESSED;
    if (len > max_bytes)
        return GRPC_TOO_LARGE;
    if (evbuffer_get_length(in) - sizeof(prefix) < len)
        return GRPC_NEED_MORE;
    evbuffer_drain(in, sizeof(prefix));
    evbuffer_remove_buffer(in, message, len);
    return GRPC_MESSAGE;
}
