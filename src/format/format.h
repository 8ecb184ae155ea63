/* The formats behind --save. A new one is a file, a row in registry.c and a test. */
#pragma once

#include "base/json_writer.h"
#include "model/results.h"
#include "report/report.h"

/* All that a command has to offer. Each format takes what it needs. */
struct outcome {
    const struct report *report;
    void (*write_json)(struct json_writer *writer, const void *subject);
    const void *subject;
    const struct results *results;  /* NULL if the command measured nothing */
    const struct scale *time_scale; /* for tables; NULL to choose one */
    bool fastest_first;
};

struct format {
    const char *name;
    const char *extension; /* NULL for one that must be asked for by name */
    bool needs_results;
    void (*write)(FILE *stream, const struct outcome *outcome);
};

/* Ends a Markdown file, so that a case knows it for no part of the code. Readers do not see it. */
#define MARKDOWN_SIGNATURE "<!-- written by perfcase -->"

extern const struct format json_format, markdown_format;
extern const struct format hyperfine_json_format, hyperfine_csv_format, hyperfine_markdown_format,
    hyperfine_asciidoc_format, hyperfine_orgmode_format;

struct destination {
    const struct format *format;
    const char *path; /* "-" for stdout */
};

/* Reads FILE, by its extension, or FORMAT:FILE. */
bool destination_parse(struct destination *out, const char *text, struct arena *arena,
                       struct error *err);
