#include "format/protobuf.h"

enum {
    WIRE_VARINT = 0,
    WIRE_BYTES = 2
};

void protobuf_add_varint(struct builder *message, uint64_t value)
{
    char bytes[10];
    size_t count = 0;
    for (; value > 0x7f; value >>= 7)
        bytes[count++] = (char)(value | 0x80);
    bytes[count++] = (char)value;
    builder_add_bytes(message, bytes, count);
}

void protobuf_put_number(struct builder *message, unsigned field, uint64_t value)
{
    if (!value)
        return;
    protobuf_add_varint(message, field << 3 | WIRE_VARINT);
    protobuf_add_varint(message, value);
}

void protobuf_put_bytes(struct builder *message, unsigned field, const char *bytes, size_t length)
{
    protobuf_add_varint(message, field << 3 | WIRE_BYTES);
    protobuf_add_varint(message, length);
    builder_add_bytes(message, bytes, length);
}

void protobuf_put_part(struct builder *message, unsigned field, struct builder *part)
{
    protobuf_put_bytes(message, field, builder_string(part), part->length);
    part->length = 0;
}
