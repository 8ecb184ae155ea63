/* The part of the Protocol Buffers wire format that pprof needs. */
#pragma once

#include "base/text.h"

void protobuf_add_varint(struct builder *message, uint64_t value);
/* Zero is the default, and is left out. */
void protobuf_put_number(struct builder *message, unsigned field, uint64_t value);
void protobuf_put_bytes(struct builder *message, unsigned field, const char *bytes, size_t length);
/* Puts an inner message or packed numbers, and empties it for its next use. */
void protobuf_put_part(struct builder *message, unsigned field, struct builder *part);
