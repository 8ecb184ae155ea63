/* Folded stacks: "outer;inner WEIGHT". Frames may hold spaces, and weights fractions. */
#include "reader/stacks.h"

#include <math.h>
#include <string.h>

/* The space before a line's last word, if that is a number. */
static char *find_weight(char *line, size_t length, double *weight)
{
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        line[--length] = '\0';
    char *space = line + length;
    while (space > line && *space != ' ' && *space != '\t')
        space--;
    const char *end = space > line ? number_parse(weight, space + 1) : NULL;
    return end && !*end ? space : NULL;
}

/* Its lines are too long for the usual sniffing. A table's first line ends in no number. */
static bool knows(struct text head)
{
    struct arena scratch = {0};
    size_t sound = 0, lines = 0, with_two = 0;
    bool is_first_sound = false;
    double weight;
    for (const char *at = head.data; *at && lines < 50;) {
        size_t length = strcspn(at, "\n");
        if (at[strspn(at, " \t")] != '\n' && *at != '#') {
            char *line = text_copy(&scratch, at, length),
                 *space = find_weight(line, length, &weight);
            is_first_sound |= !lines++ && space;
            sound += space != NULL;
            with_two += space && (strchr(line, '\t') || (strchr(line, ',') && !strchr(line, ';')));
        }
        at += length + (at[length] != '\0');
    }
    arena_release(&scratch);
    return is_first_sound && 2 * sound > lines && with_two < sound;
}

static bool read_folded(struct intake *intake)
{
    struct profile *profile = stacks_begin(intake, UNIT_COUNT, SIGHT_UNKNOWN);
    struct stacker stacker = {.intake = intake};
    struct lexicon names = {0};
    size_t length, lines = 0, doubled = 0;
    for (char *line; (line = input_line(intake->input, &length));) {
        double weight, other;
        char *end = find_weight(line, length, &weight);
        if (!*line || (*line == '#' && !end))
            continue;
        if (!end)
            return input_error(intake->input, "a stack, a space and a weight were expected");
        *end = '\0';
        lines++;
        doubled += doubled + 1 == lines && find_weight(line, (size_t)(end - line), &other);
        uint32_t node = 0;
        for (const char *frame = line, *next; frame < end; frame = next + 1) {
            next = memchr(frame, ';', (size_t)(end - frame));
            next = next ? next : frame + strlen(frame);
            uint32_t number =
                lexicon_add_bytes(intake->arena, &names, frame, (size_t)(next - frame));
            if (number == profile->frames.count)
                *list_push(intake->arena, &profile->frames) =
                    (struct frame){.name = names.strings.items[number]};
            node = next > frame ? stacker_child(&stacker, node, number) : node;
        }
        if (!stacks_charge(intake, node, weight, 1))
            return input_error(intake->input, "a weight of 0 or more was expected");
    }
    if (lines < 2 || doubled < lines || intake->options->format)
        return true;
    error_set(intake->err, "each line ends in two numbers, as those of a difference do");
    return error_remedy(intake->err,
                        "Give the two profiles; or, if this is one, add --format folded.");
}

const struct reader folded_reader = {"folded", SHAPE_PROFILE, knows, NULL, read_folded};
