/* Finds the end of an HTTP/1.1 response (RFC 9112), from pieces of any size, and keeps none of it.
 */
#pragma once

#include "model/load_run.h"

enum {
    MOST_HEAD_BYTES = 256 << 10, /* of headers and trailers, those of 1xx replies included */
    MOST_BODY_BYTES = 1 << 30,
    KEPT_LINE_BYTES = 128 /* more than any line that matters */
};

struct response {
    enum response_part {
        PART_STATUS,
        PART_HEADERS,
        PART_BODY,
        PART_REST, /* a body that ends with the connection */
        PART_CHUNK_SIZE,
        PART_CHUNK,
        PART_CHUNK_END,
        PART_TRAILERS,
        PART_DONE
    } part;
    enum fault fault; /* malformed or oversize, once it is done */
    unsigned status;
    bool is_for_head, has_begun, has_length, has_coding, is_chunked, closes;
    uint64_t left, head_bytes, body_bytes;
    size_t held; /* of a line that has not yet ended */
    char line[KEPT_LINE_BYTES];
};

void response_begin(struct response *response, bool is_for_head);

/* Returns how many of the bytes belong to it. */
size_t response_feed(struct response *response, const char *bytes, size_t length);

/* What it comes to, when it is done or the connection has ended. */
enum fault response_fault(const struct response *response);

enum fault fault_of_status(unsigned status);
