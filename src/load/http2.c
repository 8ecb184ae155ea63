/* HTTP/2, by nghttp2, which is handed the bytes and never sees the socket. */
#include "load/link.h"

#include <nghttp2/nghttp2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* So large that flow control is never what is measured. */
static const int32_t window_bytes = 1 << 30;

/* NULL for a stream that was given up: its flight may since have taken another request. */
static struct flight *flight_of(struct link *link, int32_t stream)
{
    struct flight *flight = nghttp2_session_get_stream_user_data(link->session, stream);
    return flight && flight->link == link && flight->stream == stream ? flight : NULL;
}

static void abandon(struct link *link, struct flight *flight)
{
    nghttp2_submit_rst_stream(link->session, NGHTTP2_FLAG_NONE, flight->stream, NGHTTP2_CANCEL);
}

static void take_bytes(struct link *link, struct flight *flight, size_t length, uint64_t most)
{
    if (flight && (flight->received += length) > most) {
        worker_land(link->worker, flight, FAULT_OVERSIZE);
        abandon(link, flight);
    }
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                     void *link)
{
    struct flight *flight = flight_of(link, frame->hd.stream_id);
    (void)session, (void)flags;
    if (flight && text_equal((const char *)name, ":status"))
        flight->status = (unsigned)strtoul((const char *)value, NULL, 10);
    bool is_trailer =
        frame->headers.cat == NGHTTP2_HCAT_HEADERS && frame->hd.flags & NGHTTP2_FLAG_END_STREAM;
    take_bytes(link, flight, name_length + value_length,
               is_trailer ? MOST_BODY_BYTES : MOST_HEAD_BYTES);
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t stream, const uint8_t *data,
                   size_t length, void *link)
{
    (void)session, (void)flags, (void)data;
    take_bytes(link, flight_of(link, stream), length, MOST_BODY_BYTES);
    return 0;
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *context)
{
    struct link *link = context;
    struct flight *flight =
        frame->hd.type <= NGHTTP2_HEADERS && frame->hd.flags & NGHTTP2_FLAG_END_STREAM
            ? flight_of(link, frame->hd.stream_id)
            : NULL;
    (void)session;
    if (flight)
        worker_land(link->worker, flight, fault_of_status(flight->status));
    return 0;
}

/* A server that retires a connection refuses the streams that crossed its GOAWAY. It has not seen
 * them, so they go again, with their clocks still running. */
static int on_close(nghttp2_session *session, int32_t stream, uint32_t code, void *context)
{
    struct link *link = context;
    struct flight *flight = flight_of(link, stream);
    (void)session;
    if (flight && code == NGHTTP2_REFUSED_STREAM)
        worker_retry(link->worker, flight);
    else if (flight)
        worker_land(link->worker, flight,
                    code == NGHTTP2_PROTOCOL_ERROR ? FAULT_MALFORMED : FAULT_RESET);
    return 0;
}

static ssize_t read_body(nghttp2_session *session, int32_t stream, uint8_t *bytes, size_t size,
                         uint32_t *flags, nghttp2_data_source *source, void *link)
{
    struct flight *flight = flight_of(link, stream);
    (void)session, (void)source;
    if (!flight)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    size = MIN(size, flight->body.length - flight->body_sent);
    memcpy(bytes, flight->body.data + flight->body_sent, size);
    if ((flight->body_sent += size) == flight->body.length)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)size;
}

static void begin(struct link *link)
{
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, (uint32_t)window_bytes}};
    nghttp2_session_callbacks *callbacks;
    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        abort();
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    if (nghttp2_session_client_new(&link->session, callbacks, link) != 0)
        abort();
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_submit_settings(link->session, NGHTTP2_FLAG_NONE, settings, COUNT_OF(settings));
    nghttp2_session_set_local_window_size(link->session, NGHTTP2_FLAG_NONE, 0, window_bytes);
}

static bool is_willing(const struct link *link)
{
    return nghttp2_session_check_request_allowed(link->session);
}

static nghttp2_nv field(const char *name, const char *value)
{
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value),
                        NGHTTP2_NV_FLAG_NONE};
}

static void submit(struct link *link, struct flight *flight, const struct request *request)
{
    const struct header *headers = request->headers.items;
    nghttp2_nv fields[MOST_HEADERS + 4] = {
        field(":method", request->method),
        field(":scheme", link->worker->spec->url.is_secure ? "https" : "http"),
        field(":authority", headers[0].value), field(":path", request->target)};
    size_t count = 4;
    char length[24];
    for (size_t i = 1; i < request->headers.count; i++)
        if (strcasecmp(headers[i].name, "connection") != 0 &&
            strcasecmp(headers[i].name, "keep-alive") != 0)
            fields[count++] = field(headers[i].name, headers[i].value);
    flight->body.length = flight->body_sent = flight->received = flight->status = 0;
    if (request->body.length) {
        builder_add_bytes(&flight->body, request->body.data, request->body.length);
        snprintf(length, sizeof(length), "%zu", request->body.length);
        fields[count++] = field("content-length", length);
    }
    nghttp2_data_provider body = {.read_callback = read_body};
    flight->stream = nghttp2_submit_request(link->session, NULL, fields, count,
                                            request->body.length ? &body : NULL, flight);
    if (flight->stream < 0)
        link_close(link, FAULT_RESET);
}

static void produce(struct link *link)
{
    const uint8_t *bytes;
    ssize_t length = 0;
    while (link->out.length < RECEIVED_BYTES &&
           (length = nghttp2_session_mem_send(link->session, &bytes)) > 0)
        builder_add_bytes(&link->out, (const char *)bytes, (size_t)length);
    if (length < 0 || (!link->out.length && !nghttp2_session_want_read(link->session)))
        link_close(link, FAULT_MALFORMED);
}

static void receive(struct link *link, const char *bytes, size_t length)
{
    if (nghttp2_session_mem_recv(link->session, (const uint8_t *)bytes, length) < 0)
        link_close(link, FAULT_MALFORMED);
}

static enum fault fault_at_close(const struct link *link, const struct flight *flight)
{
    (void)link;
    return flight->status ? FAULT_TRUNCATED : FAULT_CLOSED;
}

/* A request gets its stream only once the server allows one more. */
static bool is_unsent(const struct link *link, const struct flight *flight)
{
    return flight->stream > 0 && !nghttp2_session_find_stream(link->session, flight->stream);
}

static void end(struct link *link)
{
    nghttp2_session_del(link->session);
}

const struct protocol http2_protocol = {begin,          is_willing, submit,  produce, receive,
                                        fault_at_close, is_unsent,  abandon, end};
