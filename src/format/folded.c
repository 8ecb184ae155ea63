/* Folded stacks, as flamegraph.pl reads them: the frames from the outside in, with semicolons
 * between, and then samples, or whole microseconds or bytes. A difference has two numbers. */
#include "format/format.h"
#include "model/flame.h"

#include <math.h>
#include <string.h>

static const char *fold_name(const char *name, struct arena *arena)
{
    char *safe = text_printable(arena, name);
    for (char *at = safe; (at = strchr(at, ';'));)
        *at = ':';
    return safe;
}

static void write_folded(FILE *stream, const struct outcome *outcome)
{
    struct arena scratch = {0};
    const struct tally *tallies = outcome->tally ? outcome->tally : outcome->difference->tallies;
    size_t sides = outcome->tally ? 1 : SIDES;
    double scale = tallies->profile->unit == UNIT_SECONDS ? 1e6 : 1;
    double step = tallies->profile->unit == UNIT_COUNT ? 1e-3 : 1;
    struct flame flame = flame_make(tallies, sides, &scratch);
    LIST(const char *) path = {0};
    for (uint32_t at = flame.items[0].first_child; at;) {
        const struct flame_box *box = &flame.items[at];
        path.count = box->depth - 1;
        *list_push(&scratch, &path) = fold_name(box->name, &scratch);
        if (fmax(box->self[BEFORE], box->self[AFTER]) * scale >= step / 2) {
            list_each (name, &path)
                fprintf(stream, "%s%s", name == path.items ? "" : ";", *name);
            for (size_t side = 0; side < sides; side++)
                fprintf(stream, " %.15g",
                        unit_convert(round(box->self[side] * scale / step), step));
            fputc('\n', stream);
        }
        at = flame_next(&flame, at);
    }
    arena_release(&scratch);
}

const struct format folded_format = {"folded", ".folded", SHAPE_PROFILE | SHAPE_DIFFERENCE,
                                     write_folded};
