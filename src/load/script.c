#include "load/script.h"

#include "load/url.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool is_token(const char *text)
{
    for (const char *at = text; *at; at++)
        if (*at & 0x80 || (!isalnum((unsigned char)*at) && !strchr("!#$%&'*+-.^_`|~", *at)))
            return false;
    return *text;
}

static bool is_control(char character)
{
    return (unsigned char)character < ' ' || character == 0x7f;
}

bool method_check(const char *method, struct error *err)
{
    if (is_token(method) && !text_equal(method, "CONNECT"))
        return true;
    error_set(err, "'%s' is no method that can be sent", method);
    return error_remedy(err, "Give one such as GET, POST or HEAD.");
}

bool header_check(struct header header, struct error *err)
{
    if (!is_token(header.name)) {
        error_set(err, "a header needs a name of one word, and a colon after it");
        return error_remedy(err, "Write it as 'Accept: text/html'.");
    }
    if (!strcasecmp(header.name, "content-length") ||
        !strcasecmp(header.name, "transfer-encoding")) {
        error_set(err, "%s follows from the body, and cannot be given", header.name);
        return error_remedy(err, "Leave it out.");
    }
    for (const char *at = header.value; *at; at++) {
        if (is_control(*at) && *at != '\t') {
            error_set(err, "the value of %s holds a line break or another control character",
                      header.name);
            return error_remedy(err, "Give each header by itself.");
        }
    }
    return true;
}

bool header_parse(struct header *out, const char *text, struct arena *arena, struct error *err)
{
    const char *colon = strchr(text, ':');
    *out = colon ? (struct header){text_copy(arena, text, (size_t)(colon - text)),
                                   text_trim(arena, colon + 1)}
                 : (struct header){"", ""};
    return header_check(*out, err);
}

const char *headers_find(const struct headers *headers, const char *name)
{
    list_each (header, headers)
        if (strcasecmp(header->name, name) == 0)
            return header->value;
    return NULL;
}

void headers_set(struct headers *headers, struct header header, struct arena *arena)
{
    list_each (old, headers) {
        if (strcasecmp(old->name, header.name) == 0) {
            *old = header;
            return;
        }
    }
    *list_push(arena, headers) = header;
}

/* Where a key stands, which says what in its value could break out. */
enum setting {
    SETTING_URL,
    SETTING_HEADER,
    SETTING_JSON,
    SETTING_XML,
    SETTING_TEXT
};

static enum setting setting_of_body(const struct request *request)
{
    const char *type = headers_find(&request->headers, "content-type");
    if (!type || strcasestr(type, "urlencoded"))
        return SETTING_URL;
    return strcasestr(type, "json")  ? SETTING_JSON
           : strcasestr(type, "xml") ? SETTING_XML
                                     : SETTING_TEXT;
}

static void add_value(struct builder *out, const char *value, enum setting setting)
{
    /* As a part of a path, dots would climb out of it. */
    if (setting == SETTING_URL && (text_equal(value, ".") || text_equal(value, "..")))
        builder_add(out, value[1] ? "%2E%2E" : "%2E");
    else if (setting == SETTING_URL)
        url_encode(out, value, "");
    for (const char *at = value; setting != SETTING_URL && *at; at++) {
        if (setting == SETTING_JSON && (is_control(*at) || *at == '"' || *at == '\\'))
            builder_format(out, "\\u%04x", *at);
        else if (setting == SETTING_XML && strchr("<>&\"'", *at))
            builder_format(out, "&#%d;", *at);
        else if (setting == SETTING_HEADER && is_control(*at))
            builder_format(out, "%%%02X", *at);
        else
            builder_add_char(out, *at);
    }
}

/* A key has one value in all of a request. */
static void add_key(struct builder *out, const struct script *script, const struct key *key,
                    uint64_t number, enum setting setting)
{
    struct random random = {script->seed},
                  mixer = {number * MOST_KEYS + (uint64_t)(key - script->keys.items)};
    random.state = random_next(&random) ^ random_next(&mixer);
    uint64_t rank = (uint64_t)zipf_draw(&key->ranks, &random);
    if (key->values.count)
        add_value(out, key->values.items[rank - 1], setting);
    else
        builder_format(out, "%" PRIu64, rank);
}

/* Returns where it starts in the builder. A NUL follows it. */
static size_t fill(struct builder *out, const struct script *script, const char *at, size_t length,
                   uint64_t number, enum setting setting)
{
    size_t start = out->length;
    for (const char *end = at + length, *brace; at < end;) {
        const struct key *found = NULL;
        brace = memchr(at, '{', (size_t)(end - at));
        builder_add_bytes(out, at, (size_t)((brace ? brace : end) - at));
        if (!brace)
            break;
        list_each (key, &script->keys)
            if (text_starts_with(brace + 1, key->name) && brace[1 + strlen(key->name)] == '}')
                found = key;
        found ? add_key(out, script, found, number, setting) : builder_add_char(out, '{');
        at = brace + (found ? strlen(found->name) + 2 : 1);
    }
    builder_add_char(out, '\0');
    return start;
}

const struct request *script_request(const struct script *script, uint64_t number,
                                     struct draft *draft)
{
    const struct request *model = &script->requests.items[number % script->requests.count];
    if (!script->keys.count)
        return model;
    struct builder *text = &draft->text;
    size_t count = model->headers.count, starts[MOST_HEADERS];
    text->length = 0;
    fill(text, script, model->target, strlen(model->target), number, SETTING_URL);
    for (size_t i = 0; i < count; i++) {
        const char *value = model->headers.items[i].value;
        starts[i] = fill(text, script, value, strlen(value), number, SETTING_HEADER);
    }
    size_t body =
        fill(text, script, model->body.data, model->body.length, number, setting_of_body(model));
    for (size_t i = 0; i < count; i++)
        draft->headers[i] = (struct header){model->headers.items[i].name, text->data + starts[i]};
    draft->request = (struct request){model->method,
                                      text->data,
                                      {draft->headers, count, count},
                                      {text->data + body, text->length - body - 1}};
    return &draft->request;
}
