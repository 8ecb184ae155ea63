/* What every JSON document of perfcase's begins with. */
#pragma once

#include "base/json_reader.h"
#include "base/json_writer.h"

/* It rises only with a change that an older release would misread. Fields may be added without. */
enum {
    DOCUMENT_SCHEMA = 1
};

/* Opens the document's object. Close it with json_end_object. */
void document_begin(struct json_writer *writer, const char *kind);

/* Fails, and closes the reader, if the document is not of a schema that this release knows. */
bool document_check(struct json_reader *reader, struct error *err);

/* As json_reader_open, for a file. It refuses a document from a newer schema. */
bool document_open(struct json_reader *reader, const char *path, struct arena *arena,
                   struct error *err);
