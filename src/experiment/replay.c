#include "experiment/replay.h"

#include "input/input.h"
#include "input/loose_json.h"
#include "load/url.h"

#include <fcntl.h>
#include <string.h>

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct reading {
    struct input input;
    struct arena *arena;
    size_t logged, unsafe, unreadable;
};

static struct headers copy_headers(const struct headers *headers, struct arena *arena)
{
    struct headers copy = {0};
    list_each (header, headers)
        *list_push(arena, &copy) = *header;
    return copy;
}

void request_give_type(struct request *request, struct arena *arena)
{
    if (!request->body.length || headers_find(&request->headers, "content-type"))
        return;
    const char *start = request->body.data + strspn(request->body.data, " \t\r\n");
    bool is_json =
        *start == '[' || (*start == '{' && strchr("\"}", start[1 + strspn(start + 1, " \t\r\n")]));
    request->headers = copy_headers(&request->headers, arena);
    headers_set(&request->headers,
                (struct header){"Content-Type", is_json ? "application/json"
                                                : *start == '<'
                                                    ? "application/xml"
                                                    : "application/x-www-form-urlencoded"},
                arena);
}

/* NULL if it is neither a path nor a URL. */
static const char *target_of(const char *text, struct arena *arena)
{
    const char *host = text_starts_with(text, "http://") || text_starts_with(text, "https://")
                           ? strchr(text, '/') + 2
                           : NULL;
    return host           ? url_target(host + strcspn(host, "/?"), arena)
           : *text == '/' ? url_target(text, arena)
                          : NULL;
}

/* "[METHOD] TARGET [HTTP/1.1]" */
static bool read_request_line(struct request *request, char *line, struct arena *arena)
{
    size_t length = strspn(line, CAPITALS);
    char *version = strstr(line, " HTTP/");
    if (version)
        *version = '\0';
    if (length && (line[length] == ' ' || line[length] == '\t')) {
        request->method = text_copy(arena, line, length);
        line += length + strspn(line + length, " \t");
    }
    return (request->target = target_of(line, arena)) && !text_equal(request->method, "CONNECT");
}

static const char *first_string(json_t *record, const char *const *keys)
{
    while (keys[1] && !loose_string(record, *keys))
        keys++;
    return loose_string(record, *keys);
}

static bool read_record(struct request *request, json_t *record, struct reading *reading)
{
    struct arena *arena = reading->arena;
    const char *method = first_string(record, (const char *[]){"method", "request_method", NULL}),
               *name;
    const char *target =
        first_string(record, (const char *[]){"path", "url", "request_uri", "uri", NULL});
    json_t *body = json_object_get(record, "body"), *value;
    struct error fault;
    if (!target || !(request->target = target_of(target, arena)))
        return input_error(&reading->input, "a \"path\" that starts with a slash was expected");
    if (body && !json_is_string(body) && !json_is_null(body))
        return input_error(&reading->input, "a string was expected as the \"body\"");
    if (json_is_string(body))
        request->body =
            (struct text){text_copy(arena, json_string_value(body), json_string_length(body)),
                          json_string_length(body)};
    request->method = method                 ? text_format(arena, "%s", method)
                      : json_is_string(body) ? "POST"
                                             : request->method;
    if (json_object_size(json_object_get(record, "headers")))
        request->headers = copy_headers(&request->headers, arena);
    json_object_foreach (json_object_get(record, "headers"), name, value) {
        struct header header = {
            text_format(arena, "%s", name),
            text_format(arena, "%s", json_is_string(value) ? json_string_value(value) : "\n")};
        if (!header_check(header, &fault) || request->headers.count + 2 > MOST_HEADERS)
            return input_error(&reading->input,
                               "at most %d headers were expected, each one line of text",
                               MOST_HEADERS - 2);
        headers_set(&request->headers, header, arena);
    }
    return method_check(request->method, &fault) ||
           input_error(&reading->input, "%s", fault.message);
}

/* A log has no bodies, and what it says was changed once must not be changed again by accident. */
static bool is_safe(const struct request *request, struct reading *reading)
{
    bool safe = text_equal(request->method, "GET") || text_equal(request->method, "HEAD") ||
                text_equal(request->method, "OPTIONS");
    reading->unsafe += !safe;
    return safe;
}

static bool read_line(struct request *request, char *line, struct reading *reading)
{
    if (*line == '{') {
        json_t *record = loose_json_parse((struct text){line, strlen(line)}, reading->input.line,
                                          reading->input.err);
        bool is_logged =
            json_object_get(record, "status") || json_object_get(record, "response_code");
        reading->input.failed |= !record;
        bool ok = record && read_record(request, record, reading);
        json_decref(record);
        return ok && (!is_logged || is_safe(request, reading));
    }
    char *quote = strstr(line, "] \""), *end = quote ? strchr(quote + 3, '"') : NULL;
    if (!end && read_request_line(request, line, reading->arena))
        return true;
    if (!end && !reading->logged)
        return input_error(
            &reading->input,
            "a path, a method and a path, JSON or a line of an access log was expected");
    reading->logged++;
    if (end)
        *end = '\0';
    if (end && read_request_line(request, quote + 3, reading->arena))
        return is_safe(request, reading);
    reading->unreadable++;
    return false;
}

static bool open_input(struct input *input, const char *path, struct arena *scratch,
                       struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    *input = (struct input){.arena = scratch};
    return fd < 0 ? error_system(err, "cannot read it") : input_open(input, fd, scratch, err);
}

bool replay_read(struct script *script, const struct request *model, const char *path,
                 struct observer *observer, struct arena *arena, struct error *err)
{
    struct arena scratch = {0};
    struct reading reading = {.arena = arena};
    bool ok = open_input(&reading.input, path, &scratch, err);
    for (char *line; ok && (line = input_line(&reading.input, NULL));) {
        struct request request = *model;
        line += strspn(line, " \t");
        for (size_t length = strlen(line); length && strchr(" \t", line[length - 1]);)
            line[--length] = '\0';
        if (*line && *line != '#' && read_line(&request, line, &reading)) {
            request_give_type(&request, arena);
            *list_push(arena, &script->requests) = request;
        }
    }
    ok = ok && !reading.input.failed &&
         (script->requests.count || error_set(err, "it holds no request that can be replayed"));
    if (ok && reading.unsafe)
        observer_warn(observer,
                      "Left out of the replay: %s that may change something. A log has no bodies; "
                      "list such requests as JSON.",
                      text_count(&scratch, reading.unsafe, "request"));
    if (ok && reading.unreadable)
        observer_warn(observer, "Left out of the replay: %s with no request.",
                      text_count(&scratch, reading.unreadable, "line"));
    input_close(&reading.input);
    arena_release(&scratch);
    return ok || error_wrap(err, "%s", path);
}

bool replay_read_values(struct strings *out, const char *path, struct arena *arena,
                        struct error *err)
{
    struct arena scratch = {0};
    struct input input;
    size_t length;
    bool ok = open_input(&input, path, &scratch, err);
    for (char *line; ok && (line = input_line(&input, &length));)
        if (length)
            strings_add(arena, out, text_copy(arena, line, length));
    ok = ok && !input.failed && (out->count || error_set(err, "it is empty"));
    input_close(&input);
    arena_release(&scratch);
    return ok || error_wrap(err, "%s", path);
}
