#include "format/document.h"

#include "base/file.h"

void document_begin(struct json_writer *writer, const char *kind)
{
    json_begin_object(writer, NULL);
    json_put_count(writer, "schema", DOCUMENT_SCHEMA);
    json_put_string(writer, "kind", kind);
    json_put_string(writer, "perfcase", PERFCASE_VERSION);
}

bool document_open(struct json_reader *reader, const char *path, struct arena *arena,
                   struct error *err)
{
    struct text text;
    if (!file_read(&text, path, arena, err))
        return false;
    if (!json_reader_open(reader, text, arena, err))
        return error_wrap(err, "%s", path);
    size_t schema = json_get_count(reader, reader->root, "schema");
    if (schema == DOCUMENT_SCHEMA)
        return true;
    json_reader_close(reader, err);
    if (schema < DOCUMENT_SCHEMA)
        return error_set(err, "%s was not written by perfcase: it has no \"schema\"", path);
    error_set(err, "%s has schema %zu, and this perfcase reads up to %d", path, schema,
              DOCUMENT_SCHEMA);
    return error_remedy(err, "Upgrade perfcase.");
}
