/* The member "load" of a profile. */
#pragma once

#include "format/document.h"
#include "model/served.h"

void served_put_json(struct json_writer *writer, const struct served *served);
void served_get_json(struct served *out, struct json_reader *reader);
