/* What perf script prints: a header, and then the frames from the inside out.
 *
 *   COMMAND PID[/TID] [CPU] TIME: [PERIOD] EVENT: [ADDRESS SYMBOL (MODULE)]
 *   	ADDRESS SYMBOL[+0xOFFSET] (MODULE)
 *
 * The command may hold anything, so a header is read outward from its time or its event. */
#include "reader/stacks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX "0123456789abcdef"

struct header {
    char *event, *rest;
    size_t command_length;
    double period; /* 0 where there is none */
};

struct parser {
    struct intake *intake;
    struct stacker stacker;
    struct lexicon texts, programs;
    LIST(uint32_t) frames_of; /* for each text */
    LIST(uint32_t) stack;
    const char *event;
    struct lexicon other_events;
    bool is_clock, in_sample, is_wanted;
    double weight;
    uint16_t program;
    char *lone_frame; /* from the header, for a sample that has no others */
    size_t strays, passed;
};

/* Just after "123.456: ", or NULL. *start is then the space before it. */
static char *find_time(char *line, char **start)
{
    for (char *colon = line; (colon = strchr(colon, ':')); colon++) {
        char *at = colon;
        while (at > line && (isdigit((unsigned char)at[-1]) || at[-1] == '.'))
            at--;
        if (at < colon && memchr(at, '.', (size_t)(colon - at)) && (at == line || at[-1] == ' ')) {
            *start = at;
            return colon + 1;
        }
    }
    return NULL;
}

/* Steps back over a word that is made of these characters, if there is one. */
static char *step_back(const char *line, char *end, const char *characters)
{
    while (end > line && end[-1] == ' ')
        end--;
    char *start = end;
    while (start > line && strchr(characters, start[-1]))
        start--;
    return start < end && start > line && start[-1] == ' ' ? start : end;
}

static bool read_header(struct header *out, char *line)
{
    char *before = NULL, *at = find_time(line, &before), *end = line + strlen(line);
    *out = (struct header){.event = ""};
    if (!at) {
        while (end > line && end[-1] == ' ')
            end--;
        for (at = end; at > line && at[-1] != ' ';)
            at--;
        if (at == line || end[-1] != ':')
            return false;
        before = at;
    }
    at += strspn(at, " ");
    if (at[strspn(at, DIGITS)] == ' ' && strchr(at, ':'))
        out->period = strtod(at, &at);
    at += strspn(at, " ");
    end = at + strcspn(at, " ");
    out->rest = at;
    if (end > at && end[-1] == ':') {
        end[-1] = '\0';
        out->event = at;
        out->rest = end;
    }
    char *bracket = step_back(line, before, "[]" DIGITS);
    before = step_back(line, step_back(line, *bracket == '[' ? bracket : before, "/-" DIGITS), "");
    out->command_length = (size_t)(before - line);
    return true;
}

/* What follows the address, or NULL if the text is no frame. */
static char *after_address(char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    size_t digits = strspn(text, HEX);
    return digits && (text[digits] == ' ' || !text[digits]) ? text + digits + (text[digits] != '\0')
                                                            : NULL;
}

static bool is_sample(char *line)
{
    struct header header;
    char *before;
    if (line[0] == '\t')
        return after_address(line) && text_ends_with(line, ")") && strstr(line, " (");
    return find_time(line, &before) && read_header(&header, line) && *header.event &&
           header.command_length < (size_t)(before - line) &&
           before - line > (ptrdiff_t)header.command_length + 1;
}

static bool knows(struct text head)
{
    return head_has_line(head, is_sample);
}

static uint32_t frame_of(struct parser *parser, char *text, size_t length)
{
    struct intake *intake = parser->intake;
    uint32_t number = lexicon_add_bytes(intake->input->arena, &parser->texts, text, length);
    if (number < parser->frames_of.count)
        return parser->frames_of.items[number];
    char *module = NULL;
    /* A module may have brackets of its own, as in "(/a.so (deleted))". */
    for (size_t at = length, depth = 0; length && text[length - 1] == ')' && !module && at-- > 0;) {
        depth += (size_t)(text[at] == ')') - (text[at] == '(');
        if (!depth && at && text[at - 1] == ' ' &&
            (strchr("/[", text[at + 1]) || text_starts_with(text + at, "(inlined") ||
             !strchr(text + at, ' ')))
            module = text + at + 1;
        else if (!depth)
            break;
    }
    if (module)
        module[-2] = text[length - 1] = '\0';
    char *offset = strrchr(text, '+');
    if (offset && offset[1] == '0' && offset[2] == 'x' && !offset[3 + strspn(offset + 3, HEX)])
        *offset = '\0';
    struct frame frame = {*text ? text : "[unknown]", text_equal(module, "inlined") ? NULL : module,
                          NULL};
    if (module && (strstr(module, "kallsyms") || strstr(module, "vmlinux")))
        frame.module = "[kernel]";
    return *list_push(intake->input->arena, &parser->frames_of) =
               profile_frame(&intake->out->profile, frame);
}

static void end_sample(struct parser *parser)
{
    struct intake *intake = parser->intake;
    if (parser->in_sample && parser->is_wanted) {
        uint32_t node = 0;
        if (!parser->stack.count)
            *list_push(intake->input->arena, &parser->stack) =
                frame_of(parser, parser->lone_frame, strlen(parser->lone_frame));
        while (parser->stack.count)
            node =
                stacker_child(&parser->stacker, node, parser->stack.items[--parser->stack.count]);
        struct profile *profile = &intake->out->profile;
        profile_charge(profile, &(struct cost){node, 0, parser->program,
                                               profile->sight == SIGHT_CPU ? STATE_CPU : STATE_NONE,
                                               .value = parser->weight,
                                               .variance = parser->weight * parser->weight});
    }
    parser->in_sample = false;
    parser->stack.count = 0;
}

static void choose_event(struct parser *parser, const struct header *header)
{
    struct profile *profile = &parser->intake->out->profile;
    const char *wanted = parser->intake->options->metric;
    if (parser->event || (wanted && !text_starts_with(header->event, wanted)))
        return;
    parser->event = intake_keep(parser->intake, header->event);
    bool is_clock = strstr(parser->event, "cpu-clock") || strstr(parser->event, "task-clock");
    parser->is_clock = is_clock && header->period > 0;
    profile->unit = parser->is_clock ? UNIT_SECONDS : UNIT_COUNT;
    profile->event = *parser->event ? parser->event : NULL;
    profile->sight =
        is_clock || strstr(parser->event, "cycles") || strstr(parser->event, "instructions")
            ? SIGHT_CPU
            : SIGHT_UNKNOWN;
}

static bool begin_sample(struct parser *parser, char *line)
{
    struct intake *intake = parser->intake;
    struct header header;
    line += strspn(line, " ");
    if (!read_header(&header, line) || header.period > 1e17)
        return input_error(intake->input,
                           "the header of a sample, or an indented frame, was expected");
    choose_event(parser, &header);
    parser->in_sample = true;
    if (!(parser->is_wanted = text_equal(header.event, parser->event))) {
        parser->passed++;
        if (parser->other_events.strings.count < 20)
            lexicon_add(intake->arena, &parser->other_events, header.event);
        return true;
    }
    parser->weight = parser->is_clock ? header.period / 1e9 : header.period > 0 ? header.period : 1;
    parser->program = parser->programs.strings.count < UINT16_MAX
                          ? (uint16_t)lexicon_add_bytes(intake->arena, &parser->programs, line,
                                                        header.command_length)
                          : 0;
    const char *frame = after_address(header.rest) ? after_address(header.rest) : "";
    parser->lone_frame =
        arena_resize(intake->input->arena, parser->lone_frame, strlen(frame) + 1, 1);
    memcpy(parser->lone_frame, frame, strlen(frame) + 1);
    return true;
}

static bool read_line(struct parser *parser, char *line, size_t length)
{
    char *before, *text = *line == '\t' || *line == ' ' ? after_address(line) : NULL;
    /* A command is padded with spaces where each sample is one line, and may look like a number. */
    if (*line == ' ' && find_time(line, &before))
        text = NULL;
    else if (!text && (*line == ' ' || *line == '\t') && parser->in_sample &&
             line[strspn(line, " \t")])
        return ++parser->strays;
    if (text && parser->in_sample) {
        if (parser->is_wanted && parser->stack.count <= MOST_PROFILE_DEPTH)
            *list_push(parser->intake->input->arena, &parser->stack) =
                frame_of(parser, text, length - (size_t)(text - line));
        return true;
    }
    if (text)
        return input_error(parser->intake->input,
                           "the header of a sample was expected before its frames");
    end_sample(parser);
    return !line[strspn(line, " \t")] || *line == '#' || begin_sample(parser, line);
}

static bool read_perf_script(struct intake *intake)
{
    struct parser parser = {intake, .stacker.intake = intake};
    struct profile *profile = stacks_begin(intake, UNIT_COUNT, SIGHT_UNKNOWN);
    size_t length;
    lexicon_add(intake->arena, &parser.programs, "");
    for (char *line; (line = input_line(intake->input, &length));)
        if (!read_line(&parser, line, length))
            return false;
    end_sample(&parser);
    profile->programs = parser.programs.strings;
    const char *others = strings_join(intake->arena, &parser.other_events.strings, ", ");
    if (!parser.event && parser.passed) {
        error_set(intake->err, "it has no event '%s'", intake->options->metric);
        return error_remedy(intake->err, "Pick with --metric from: %s.", others);
    }
    intake_note_skipped(intake, parser.passed, "sample",
                        text_format(intake->arena, "--metric picks the other events, %s", others));
    intake_note_skipped(intake, parser.strays, "indented line", "only frames are read");
    return true;
}

const struct reader perf_script_reader = {"perf-script", SHAPE_PROFILE, knows, NULL,
                                          read_perf_script};
