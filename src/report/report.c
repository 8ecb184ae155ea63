#include "report/report.h"

static struct block *last_block(struct report *report)
{
    return &report->blocks.items[report->blocks.count - 1];
}

void report_begin(struct report *report, enum block_kind kind)
{
    list_push(report->arena, &report->blocks)->kind = kind;
    report_row(report);
}

void report_row(struct report *report)
{
    struct block *block = last_block(report);
    *list_push(report->arena, &block->lines) = (struct line){0};
}

void report_add(struct report *report, enum tone tone, const char *format, ...)
{
    struct block *block = last_block(report);
    struct line *line = &block->lines.items[block->lines.count - 1];
    va_list arguments;
    va_start(arguments, format);
    *list_push(report->arena, line) =
        (struct span){tone, text_vformat(report->arena, format, arguments)};
    va_end(arguments);
}

void report_table(struct report *report, const char *const *headers)
{
    report_begin(report, BLOCK_TABLE);
    for (; *headers; headers++)
        report_add(report, TONE_PLAIN, "%s", *headers);
}

void report_add_codes(struct report *report, const struct strings *texts)
{
    for (size_t i = 0; i < texts->count; i++) {
        if (i)
            report_add(report, TONE_PLAIN, ", ");
        report_add(report, TONE_CODE, "%s", texts->items[i]);
    }
}
