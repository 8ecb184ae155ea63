#include "format/floor_json.h"

void distance_put_json(struct json_writer *writer, const struct distance *distance)
{
    if (distance->name) {
        json_put_string(writer, "name", distance->name);
        json_put_string(writer, "variant", distance->variant);
        json_put_string(writer, "metric", distance->metric);
    }
    json_put_string(writer, "expression", distance->expression);
    json_put_string(writer, "unit", unit_names[distance->floor.unit]);
    json_put_number(writer, "floor", distance->floor.value);
    json_put_number(writer, "measured", distance->measured);
    json_put_number(writer, "distance", distance_factor(distance));
    json_put_string(writer, "reading", remove_names[distance_reading(distance)]);
    json_put_strings(writer, "impossible", &distance->impossible);
}

struct distance distance_get_json(struct json_reader *reader, json_t *object)
{
    return (struct distance){
        .name = json_get_string(reader, object, "name"),
        .variant = json_get_string(reader, object, "variant"),
        .metric = json_get_string(reader, object, "metric"),
        .expression = json_get_string(reader, object, "expression"),
        .floor = {json_get_number(reader, object, "floor"),
                  json_get_enum(reader, object, "unit", unit_names)},
        .measured = json_get_number(reader, object, "measured"),
        .impossible = json_get_strings(reader, object, "impossible"),
    };
}
