#include "experiment/service_spec.h"

#include "base/file.h"
#include "experiment/parameters.h"
#include "experiment/replay.h"
#include "experiment/secrets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define USUAL_URL "http://127.0.0.1:{port}/"

struct source {
    const struct workload *workload;
    const struct variant *variant;
    struct arena *arena;
    struct error *err;
};

bool load_amount_parse(double *out, const char *text, struct error *err)
{
    const char *end = number_parse(out, text), *prefix = end && *end ? strchr("kKM", *end) : NULL;
    if (prefix)
        *out *= *end++ == 'M' ? 1e6 : 1e3;
    if (end && (!*end || text_equal(end, "/s")) && *out > 0)
        return true;
    error_set(err, "'%s' is no number above zero", text);
    return error_remedy(
        err,
        end && *end == ','
            ? "Only load takes a list of rates. Elsewhere, write --set r=%s --rate {r}."
            : "Write it as 200 or 1.5k, in place of %s.",
        text);
}

static bool read_amount(double *out, const struct source *source, enum workload_key key,
                        double most)
{
    const char *text = source->variant->text[key];
    if (!text)
        return true;
    return (load_amount_parse(out, text, source->err) &&
            (key == KEY_RATE || *out == floor(*out) ||
             error_set(source->err, "'%s' is no whole number", text)) &&
            (*out <= most || error_set(source->err, "'%s' is more than %.0f", text, most))) ||
           workload_blame(source->workload, key, source->err);
}

/* A bare number is seconds, as wrk has it. */
static bool read_time(double *out, const struct source *source, enum workload_key key)
{
    const char *text = source->variant->text[key], *end = text ? number_parse(out, text) : NULL;
    if (!text)
        return true;
    return (((end && !*end) || quantity_parse_as(out, text, UNIT_SECONDS, source->err)) &&
            ((*out <= 1e7 && (*out >= 1e-4 || (*out == 0 && key == KEY_WARMUP_TIME))) ||
             error_set(source->err, "'%s' is too %s", text, *out > 1 ? "long" : "short"))) ||
           workload_blame(source->workload, key, source->err);
}

static bool refuse(const struct source *source, enum workload_key key, const char *reason,
                   const char *remedy)
{
    error_set(source->err, "%s", reason);
    error_remedy(source->err, "%s", remedy);
    return workload_blame(source->workload, key, source->err);
}

static bool check_choices(const struct load_spec *spec, const struct source *source)
{
    const char *const *text = source->variant->text;
    if (text[KEY_ARRIVALS] && !spec->is_poisson && !text_equal(text[KEY_ARRIVALS], "even"))
        return refuse(source, KEY_ARRIVALS, "it is neither even nor poisson", "Give one of those.");
    if (spec->streams > 1 && !spec->is_http2)
        return refuse(source, KEY_STREAMS, "HTTP/1.1 has one request at a time on a connection",
                      "Add --http2.");
    if (spec->threads > spec->connections)
        return refuse(source, KEY_THREADS, "there are more threads than connections",
                      "Give each thread at least one, with --connections.");
    if ((double)spec->connections * (double)spec->streams > 1e7)
        return refuse(source, KEY_STREAMS, "that is over ten million requests at once",
                      "Use fewer connections, or fewer streams.");
    if (text[KEY_BODY] && text[KEY_BODY_FILE])
        return refuse(source, KEY_BODY_FILE, "there is a body already", "Keep one.");
    if (text_equal(text[KEY_SHUFFLE], "true") && !text[KEY_REPLAY])
        return refuse(source, KEY_SHUFFLE, "there is nothing to shuffle", "Add --replay FILE.");
    return !text[KEY_METHOD] || method_check(text[KEY_METHOD], source->err) ||
           workload_blame(source->workload, KEY_METHOD, source->err);
}

const char *service_spec_url(const struct variant *variant, struct arena *arena)
{
    return secrets_hide_in_url(variant->text[KEY_URL] ? variant->text[KEY_URL] : USUAL_URL, arena);
}

static bool read_url(struct url *out, const struct source *source, unsigned port)
{
    const char *text = source->variant->text[KEY_URL];
    if (!text && !port)
        return refuse(source, KEY_START, "nothing says where the service listens",
                      "Put {port} or $PORT in it, or give --url.");
    list_each (given, &source->workload->values[KEY_URL])
        if (!secrets_reveal(*given, KEY_URL, &source->variant->parameters, source->arena,
                            source->err))
            return workload_blame(source->workload, KEY_URL, source->err);
    text = secrets_reveal(parameters_fill_port(text ? text : USUAL_URL, port, source->arena),
                          KEY_URL, &(struct parameters){0}, source->arena, source->err);
    return text && url_parse(out, text, source->arena, source->err);
}

bool service_spec_make(struct load_spec *out, const struct plan *plan,
                       const struct variant *variant, unsigned port, struct arena *arena,
                       struct error *err)
{
    const char *const *text = variant->text;
    struct source source = {&plan->workload, variant, arena, err};
    double threads = 1, streams = 1;
    *out = (struct load_spec){
        .script.seed = plan->sampling.seed,
        .is_poisson = text_equal(text[KEY_ARRIVALS], "poisson"),
        .is_http2 = text_equal(text[KEY_HTTP2], "true"),
        .opens_as_needed = text[KEY_RATE] && !text[KEY_CONNECTIONS],
        .warmup_s = plan->workload.values[KEY_START].count ? 0.5 : 0,
        .timeout_s = 30,
        .shards = 1,
        .is_insecure = text_equal(text[KEY_INSECURE], "true"),
        .authorities =
            text[KEY_CACERT] ? path_join(arena, variant->directory, text[KEY_CACERT]) : NULL,
    };
    if (!read_amount(&threads, &source, KEY_THREADS, 1000))
        return false;
    double connections = out->opens_as_needed ? 1000 : fmax(10, threads);
    if (!read_url(&out->url, &source, port) || !read_amount(&out->rate, &source, KEY_RATE, 1e7) ||
        !read_amount(&connections, &source, KEY_CONNECTIONS, 1e6) ||
        !read_amount(&streams, &source, KEY_STREAMS, 1000) ||
        !read_time(&out->duration_s, &source, KEY_DURATION) ||
        !read_time(&out->warmup_s, &source, KEY_WARMUP_TIME) ||
        !read_time(&out->timeout_s, &source, KEY_REQUEST_TIMEOUT))
        return false;
    out->connections = (size_t)connections;
    out->threads = (size_t)threads;
    out->streams = (size_t)streams;
    if (out->is_poisson && !text[KEY_RATE])
        return refuse(&source, KEY_ARRIVALS, "a closed loop has no schedule", "Add --rate.");
    return check_choices(out, &source);
}

/* NAME=uniform:WHAT or NAME=zipf:WHAT[:EXPONENT], where WHAT is a count or a file. */
static bool read_key(struct key *out, const char *text, const struct source *source)
{
    struct error *err = source->err, ignored;
    const char *draw = strchr(text, '=') ? strchr(text, '=') + 1 : "";
    bool is_zipf = text_starts_with(draw, "zipf:");
    if (draw == text + 1 || (!is_zipf && !text_starts_with(draw, "uniform:"))) {
        error_set(err, "'%s' does not say how to draw a key", text);
        return error_remedy(
            err, "Write id=uniform:1000, id=zipf:1000, id=zipf:1000:1.2 or word=zipf:words.txt.");
    }
    char *what = text_format(source->arena, "%s", strchr(draw, ':') + 1),
         *colon = is_zipf ? strrchr(what, ':') : NULL;
    double count, exponent = is_zipf;
    const char *end = colon ? number_parse(&exponent, colon + 1) : "";
    if (!end || *end || exponent < 0 || exponent > 10)
        return error_set(err, "the exponent in '%s' is no number from 0 to 10", text);
    if (colon)
        *colon = '\0';
    *out = (struct key){.name = text_copy(source->arena, text, (size_t)(draw - 1 - text))};
    if (!load_amount_parse(&count, what, &ignored)) {
        if (!replay_read_values(&out->values,
                                path_join(source->arena, source->variant->directory, what),
                                source->arena, err))
            return false;
        count = (double)out->values.count;
    }
    out->ranks = zipf_make(count, exponent);
    return (count == floor(count) && count <= 1e12) ||
           error_set(err, "the count in '%s' is no whole number up to 10^12", text);
}

static struct request bare_request(const struct url *url, struct arena *arena)
{
    struct request request = {"GET", url->target, .body = {"", 0}};
    headers_set(&request.headers, (struct header){"Host", url->authority}, arena);
    headers_set(&request.headers, (struct header){"User-Agent", "perfcase"}, arena);
    if (url->userinfo)
        headers_set(&request.headers,
                    (struct header){"Authorization", url_basic_authorization(url->userinfo, arena)},
                    arena);
    return request;
}

static bool read_model(struct request *out, const struct url *url, const struct source *source)
{
    const char *const *text = source->variant->text;
    struct arena *arena = source->arena;
    *out = bare_request(url, arena);
    list_each (given, &source->workload->values[KEY_HEADER]) {
        const char *line =
            secrets_reveal(*given, KEY_HEADER, &source->variant->parameters, arena, source->err);
        struct header header;
        if (!line || !header_parse(&header, line, arena, source->err) ||
            (out->headers.count + 2 > MOST_HEADERS &&
             !error_set(source->err, "there are too many")))
            return workload_blame(source->workload, KEY_HEADER, source->err);
        headers_set(&out->headers, header, arena);
    }
    if (text[KEY_BODY])
        out->body = (struct text){(char *)text[KEY_BODY], strlen(text[KEY_BODY])};
    if (text[KEY_BODY_FILE] &&
        !file_read(&out->body, path_join(arena, source->variant->directory, text[KEY_BODY_FILE]),
                   arena, source->err))
        return workload_blame(source->workload, KEY_BODY_FILE, source->err);
    out->method = text[KEY_METHOD]                        ? text[KEY_METHOD]
                  : text[KEY_BODY] || text[KEY_BODY_FILE] ? "POST"
                                                          : "GET";
    request_give_type(out, arena);
    return true;
}

static bool is_used(const struct key *key, const struct script *script)
{
    bool used = false;
    for (const struct request *request = script->requests.items;
         !used && request < script->requests.items + script->requests.count; request++) {
        used = parameter_is_used(key->name, request->target) ||
               parameter_is_used(key->name, request->body.data);
        list_each (header, &request->headers)
            used |= parameter_is_used(key->name, header->value);
    }
    return used;
}

static void shuffle(struct script *script)
{
    struct random random = {script->seed};
    for (size_t left = script->requests.count; left > 1; left--) {
        struct request *other = &script->requests.items[random_below(&random, left)],
                       swapped = *other;
        *other = script->requests.items[left - 1];
        script->requests.items[left - 1] = swapped;
    }
}

bool service_spec_add_script(struct load_spec *spec, const struct plan *plan,
                             const struct variant *variant, struct observer *observer,
                             struct arena *arena, struct error *err)
{
    struct source source = {&plan->workload, variant, arena, err};
    struct script *script = &spec->script;
    struct request model;
    if (!read_model(&model, &spec->url, &source))
        return false;
    if (!variant->text[KEY_REPLAY])
        *list_push(arena, &script->requests) = model;
    else if (!replay_read(script, &model,
                          path_join(arena, variant->directory, variant->text[KEY_REPLAY]), observer,
                          arena, err))
        return workload_blame(&plan->workload, KEY_REPLAY, err);
    if (text_equal(variant->text[KEY_SHUFFLE], "true"))
        shuffle(script);
    list_each (text, &plan->workload.values[KEY_KEY]) {
        struct key *key = list_push(arena, &script->keys);
        if (!read_key(key, parameters_fill(&variant->parameters, *text, arena), &source))
            return workload_blame(&plan->workload, KEY_KEY, err);
        if (script->keys.count > MOST_KEYS)
            return refuse(&source, KEY_KEY, "there are too many", "Use at most 16.");
        if (!is_used(key, script))
            return refuse(&source, KEY_KEY,
                          text_format(arena, "{%s} appears in no URL, header or body", key->name),
                          "Write it where the key belongs.");
    }
    return true;
}

/* On the service's own host it has the service's headers, which it may need to be let in. */
bool service_spec_make_probe(struct load_spec *out, const struct load_spec *spec, const char *ready,
                             struct arena *arena, struct error *err)
{
    *out = (struct load_spec){spec->url,
                              .is_http2 = spec->is_http2,
                              .connections = 1,
                              .streams = 1,
                              .threads = 1,
                              .duration_s = 1,
                              .timeout_s = 2,
                              .shards = 1,
                              .only_once = true,
                              .is_insecure = spec->is_insecure,
                              .authorities = spec->authorities};
    if (!(ready = secrets_reveal(ready, KEY_READY, &(struct parameters){0}, arena, err)) ||
        (*ready != '/' && !url_parse(&out->url, ready, arena, err)))
        return false;
    out->url.target = *ready == '/' ? url_target(ready, arena) : out->url.target;
    struct request request = bare_request(&out->url, arena);
    bool is_same_host = !strcasecmp(out->url.authority, spec->url.authority) &&
                        out->url.is_secure == spec->url.is_secure;
    out->is_http2 &= is_same_host;
    if (is_same_host && (*ready == '/' || !out->url.userinfo))
        request.headers = spec->script.requests.items[0].headers;
    out->script.keys = spec->script.keys;
    *list_push(arena, &out->script.requests) = request;
    return true;
}
