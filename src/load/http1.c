/* HTTP/1.1: one request at a time, with keep-alive. */
#include "load/link.h"

#include <string.h>

static void nothing(struct link *link)
{
    (void)link;
}

static bool is_willing(const struct link *link)
{
    return !link->response.closes;
}

static void write_head(struct builder *out, const struct request *request)
{
    const char *line[] = {request->method, " ", request->target, " HTTP/1.1\r\n"};
    for (size_t i = 0; i < COUNT_OF(line); i++)
        builder_add(out, line[i]);
    list_each (header, &request->headers) {
        builder_add(out, header->name);
        builder_add(out, ": ");
        builder_add(out, header->value);
        builder_add(out, "\r\n");
    }
    if (request->body.length || *request->method == 'P')
        builder_format(out, "Content-Length: %zu\r\n", request->body.length);
    builder_add(out, "\r\n");
}

static void submit(struct link *link, struct flight *flight, const struct request *request)
{
    const struct script *script = &link->worker->spec->script;
    struct builder *head = &link->worker->head;
    (void)flight;
    if (!head->length || script->requests.count > 1 || script->keys.count) {
        head->length = 0;
        write_head(head, request);
    }
    builder_add_bytes(&link->out, head->data, head->length);
    if (request->body.length)
        builder_add_bytes(&link->out, request->body.data, request->body.length);
    response_begin(&link->response, *request->method == 'H' && text_equal(request->method, "HEAD"));
}

/* After bytes that nobody asked for, or an answer to half a request, the connection is out of step.
 */
static void receive(struct link *link, const char *bytes, size_t length)
{
    struct response *response = &link->response;
    size_t used = link->flying ? response_feed(response, bytes, length) : 0;
    if (link->flying && response->part != PART_DONE)
        return;
    /* Some servers add a line end to a body. */
    while (link->flying && used < length && (bytes[used] == '\r' || bytes[used] == '\n'))
        used++;
    enum fault fault =
        used < length && !response->fault ? FAULT_MALFORMED : response_fault(response);
    link->berth->flights->status = link->flying ? response->status : 0;
    if (used < length || response->closes || link->sent < link->out.length)
        link_close(link, fault);
    else
        worker_land(link->worker, link->berth->flights, fault);
}

static enum fault fault_at_close(const struct link *link, const struct flight *flight)
{
    (void)flight;
    return response_fault(&link->response);
}

static bool is_unsent(const struct link *link, const struct flight *flight)
{
    (void)link, (void)flight;
    return false;
}

static void abandon(struct link *link, struct flight *flight)
{
    (void)flight;
    link_close(link, FAULT_TIMEOUT);
}

const struct protocol http1_protocol = {nothing,        is_willing, submit,  nothing, receive,
                                        fault_at_close, is_unsent,  abandon, nothing};
