#include "load/response.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define VERSION "HTTP/1."

void response_begin(struct response *response, bool is_for_head)
{
    memset(response, 0, offsetof(struct response, line));
    response->is_for_head = is_for_head;
}

static void give_up(struct response *response, enum fault fault)
{
    response->part = PART_DONE;
    response->fault = fault;
    response->closes = true;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

/* NULL without a digit. A number that is far too large stays so. */
static const char *read_number(uint64_t *out, const char *at, const char *end, unsigned base)
{
    const char *start = at;
    for (*out = 0; at < end; at++) {
        unsigned digit = *at >= '0' && *at <= '9' ? (unsigned)(*at - '0')
                         : (*at | 0x20) >= 'a'    ? (unsigned)((*at | 0x20) - 'a' + 10)
                                                  : base;
        if (digit >= base)
            break;
        *out = MIN(*out * base + digit, (uint64_t)1 << 50);
    }
    return at > start ? at : NULL;
}

static void read_status(struct response *response, const char *line, size_t length)
{
    uint64_t status = 0;
    if (!length)
        return;
    if (length < 12 || memcmp(line, VERSION, strlen(VERSION)) != 0 || line[8] != ' ' ||
        read_number(&status, line + 9, line + length, 10) != line + 12 || status < 100 ||
        status == 101) {
        give_up(response, FAULT_MALFORMED);
        return;
    }
    response->status = (unsigned)status;
    response->closes = line[7] == '0';
    response->has_length = response->has_coding = response->is_chunked = false;
    response->part = PART_HEADERS;
}

static inline const char *value_of(const char *line, const char *end, const char *name)
{
    size_t length = strlen(name);
    if ((size_t)(end - line) < length || line[length - 1] != ':' ||
        strncasecmp(line, name, length) != 0)
        return NULL;
    for (line += length; line < end && is_blank(*line);)
        line++;
    return line;
}

static bool has_word(const char *at, const char *end, const char *word)
{
    for (size_t length = strlen(word); (size_t)(end - at) >= length; at++)
        if ((*at | 0x20) == *word && strncasecmp(at, word, length) == 0)
            return true;
    return false;
}

static void read_header(struct response *response, const char *line, const char *end)
{
    const char *value;
    uint64_t length;
    if ((*line | 0x20) != 'c' && (*line | 0x20) != 't')
        return;
    while (end > line && is_blank(end[-1]))
        end--;
    if ((value = value_of(line, end, "content-length:"))) {
        if (read_number(&length, value, end, 10) != end ||
            (response->has_length && length != response->left))
            give_up(response, FAULT_MALFORMED);
        response->has_length = true;
        response->left = length;
    } else if ((value = value_of(line, end, "transfer-encoding:"))) {
        response->has_coding = true;
        response->is_chunked = end - value >= 7 && has_word(end - 7, end, "chunked");
    } else if ((value = value_of(line, end, "connection:"))) {
        response->closes = has_word(value, end, "close") ||
                           (response->closes && !has_word(value, end, "keep-alive"));
    }
}

static void end_headers(struct response *response)
{
    if (response->status < 200)
        response->part = PART_STATUS;
    else if (response->is_for_head || response->status == 204 || response->status == 304)
        response->part = PART_DONE;
    else if (response->is_chunked)
        response->part = PART_CHUNK_SIZE;
    else if (response->has_length && !response->has_coding)
        response->part = response->left ? PART_BODY : PART_DONE;
    else
        response->part = PART_REST;
}

static void read_line(struct response *response, const char *line, size_t length)
{
    length -= length && line[length - 1] == '\r';
    const char *end = line + length, *rest;
    if (response->part == PART_STATUS) {
        read_status(response, line, length);
    } else if (response->part == PART_HEADERS) {
        length ? read_header(response, line, end) : end_headers(response);
    } else if (response->part == PART_TRAILERS) {
        response->part = length ? PART_TRAILERS : PART_DONE;
    } else if (response->part == PART_CHUNK_END && !length) {
        response->part = PART_CHUNK_SIZE;
    } else if (response->part == PART_CHUNK_SIZE &&
               (rest = read_number(&response->left, line, end, 16)) &&
               (rest == end || *rest == ';' || is_blank(*rest))) {
        response->part = response->left ? PART_CHUNK : PART_TRAILERS;
    } else {
        give_up(response, FAULT_MALFORMED);
    }
}

/* Only the start of a line is looked at, whether or not it came in one piece. */
static size_t feed_line(struct response *response, const char *bytes, size_t length)
{
    bool is_framing = response->part == PART_CHUNK_SIZE || response->part == PART_CHUNK_END;
    uint64_t *counted = is_framing ? &response->body_bytes : &response->head_bytes;
    const char *end = memchr(bytes, '\n', length);
    size_t own = end ? (size_t)(end - bytes) : length,
           kept = MIN(own, KEPT_LINE_BYTES - response->held);
    *counted += own + (end != NULL);
    if (end && !response->held) {
        read_line(response, bytes, kept);
        return own + 1;
    }
    memcpy(response->line + response->held, bytes, kept);
    response->held += kept;
    if (end) {
        read_line(response, response->line, response->held);
        response->held = 0;
    } else if (response->part == PART_STATUS && response->held > 1 &&
               memcmp(response->line, VERSION, MIN(response->held, strlen(VERSION))) != 0) {
        give_up(response, FAULT_MALFORMED);
    }
    return own + (end != NULL);
}

size_t response_feed(struct response *response, const char *bytes, size_t length)
{
    size_t used = 0;
    response->has_begun |= length > 0;
    while (used < length && response->part != PART_DONE) {
        enum response_part part = response->part;
        if (part == PART_BODY || part == PART_CHUNK || part == PART_REST) {
            size_t taken = part == PART_REST ? length - used : MIN(length - used, response->left);
            used += taken;
            response->body_bytes += taken;
            if (part != PART_REST && !(response->left -= taken))
                response->part = part == PART_BODY ? PART_DONE : PART_CHUNK_END;
        } else {
            used += feed_line(response, bytes + used, length - used);
        }
        if (response->head_bytes > MOST_HEAD_BYTES || response->body_bytes > MOST_BODY_BYTES)
            give_up(response, FAULT_OVERSIZE);
    }
    return used;
}

enum fault fault_of_status(unsigned status)
{
    return status >= 500 ? FAULT_5XX : status >= 400 ? FAULT_4XX : FAULT_NONE;
}

enum fault response_fault(const struct response *response)
{
    if (response->part == PART_DONE || response->part == PART_REST)
        return response->fault ? response->fault : fault_of_status(response->status);
    if (response->part == PART_STATUS && response->held &&
        memcmp(response->line, VERSION, MIN(response->held, strlen(VERSION))) != 0)
        return FAULT_MALFORMED;
    return response->has_begun ? FAULT_TRUNCATED : FAULT_CLOSED;
}
