#include "format/served_json.h"

#include <math.h>

static void put_tail(struct json_writer *writer, const struct tail *tail)
{
    json_begin_object(writer, "tail");
    json_put_number(writer, "requests", tail->requests);
    json_put_number(writer, "min", tail->least_s);
    json_put_number(writer, "mean", tail->mean_s);
    json_put_bool(writer, "flat", tail->is_flat);
    json_begin_array(writer, "correlated");
    list_each (excess, &tail->excesses) {
        json_begin_object(writer, NULL);
        json_put_string(writer, "name", excess->name);
        json_put_string(writer, "state", state_names[excess->state]);
        json_put_number(writer, "during", excess->during);
        json_put_number(writer, "otherwise", excess->otherwise);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_begin_array(writer, "long_waits");
    list_each (wait, &tail->long_waits) {
        json_begin_object(writer, NULL);
        json_put_string(writer, "name", wait->name);
        json_put_string(writer, "state", state_names[wait->state]);
        json_put_number(writer, "share", wait->share);
        json_put_number(writer, "length", wait->length_s);
        json_put_number(writer, "usual", wait->usual_s);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_put_string(writer, "periodic", tail->recurring);
    json_put_number(writer, "period", tail->period_s > 0 ? tail->period_s : NAN);
    json_put_number(writer, "length", tail->period_s > 0 ? tail->length_s : NAN);
    json_end_object(writer);
}

void served_put_json(struct json_writer *writer, const struct served *served)
{
    if (!(served->requests > 0)) {
        json_put_string(writer, "load", NULL);
        return;
    }
    json_begin_object(writer, "load");
    json_put_number(writer, "requests", round(served->requests));
    json_put_number(writer, "rate", served->rate > 0 ? served->rate : NAN);
    json_put_number(writer, "errors", served->errors);
    json_put_number(writer, "throughput", served->throughput);
    json_put_number(writer, "mean", served->mean_s);
    json_put_number(writer, "p50", served->p50_s);
    json_put_number(writer, "p99", served->p99_s);
    json_put_number(writer, "per_request", served->per_request_s);
    json_put_number(writer, "unexplained", served->unexplained_s);
    put_tail(writer, &served->tail);
    json_end_object(writer);
}

static double get_amount(struct json_reader *reader, json_t *object, const char *key)
{
    return fmin(fmax(0, json_get_number(reader, object, key)), 1e15);
}

void served_get_json(struct served *out, struct json_reader *reader)
{
    json_t *load = json_object_get(reader->root, "load"), *item;
    if (!json_is_object(load))
        return;
    json_t *tail = json_get_object(reader, load, "tail"),
           *excesses = json_get_array(reader, tail, "correlated");
    size_t i;
    *out = (struct served){get_amount(reader, load, "requests"),
                           get_amount(reader, load, "rate"),
                           get_amount(reader, load, "errors"),
                           get_amount(reader, load, "throughput"),
                           get_amount(reader, load, "mean"),
                           get_amount(reader, load, "p50"),
                           get_amount(reader, load, "p99"),
                           get_amount(reader, load, "per_request"),
                           get_amount(reader, load, "unexplained"),
                           {get_amount(reader, tail, "requests"), get_amount(reader, tail, "min"),
                            get_amount(reader, tail, "mean"), json_get_bool(reader, tail, "flat"),
                            .period_s = get_amount(reader, tail, "period"),
                            .length_s = get_amount(reader, tail, "length"),
                            .recurring = json_get_optional(reader, tail, "periodic")}};
    json_t *waits = json_get_array(reader, tail, "long_waits");
    json_array_foreach (waits, i, item)
        *list_push(reader->arena, &out->tail.long_waits) = (struct long_wait){
            json_get_string(reader, item, "name"),
            json_get_choice(reader, item, "state", state_names, STATES),
            get_amount(reader, item, "share"), get_amount(reader, item, "length"),
            get_amount(reader, item, "usual")};
    json_array_foreach (excesses, i, item)
        *list_push(reader->arena, &out->tail.excesses) = (struct excess){
            json_get_string(reader, item, "name"),
            json_get_choice(reader, item, "state", state_names, STATES),
            get_amount(reader, item, "during"), get_amount(reader, item, "otherwise")};
}
