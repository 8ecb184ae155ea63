/* A floor and the distance from it, as members of a JSON object. */
#pragma once

#include "format/document.h"
#include "model/distance.h"

void distance_put_json(struct json_writer *writer, const struct distance *distance);
struct distance distance_get_json(struct json_reader *reader, json_t *object);
