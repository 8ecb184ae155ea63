#include "profile/phases.h"

#include <math.h>

void phases_begin(struct phases *phases, double now)
{
    phases->current = (uint8_t)lexicon_add(phases->arena, &phases->names, FIRST_PHASE);
    phases->since = now;
    phases->length = 0;
}

void phases_end(struct phases *phases, double now)
{
    phases->wall_s[phases->current] += fmax(0, now - phases->since);
    phases->since = now;
}

static void start_phase(struct phases *phases, double now)
{
    struct arena scratch = {0};
    const char *name = text_printable(&scratch, text_trim(&scratch, phases->line));
    if (phases->names.strings.count >= MOST_PHASES - 1 &&
        !strings_contain(&phases->names.strings, name) && *name) {
        phases->overflowed = true;
        name = "[others]";
    }
    if (*name) {
        phases_end(phases, now);
        phases->current = (uint8_t)lexicon_add(phases->arena, &phases->names, name);
    }
    arena_release(&scratch);
}

void phases_feed(struct phases *phases, const char *bytes, size_t count, double now)
{
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            phases->line[phases->length] = '\0';
            phases->length = 0;
            start_phase(phases, now);
        } else if (phases->length < MOST_PHASE_NAME) {
            phases->line[phases->length++] = bytes[i];
        }
    }
}
