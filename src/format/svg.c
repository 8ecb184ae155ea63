#include "format/format.h"
#include "report/flame_graph.h"

static void write_svg(FILE *stream, const struct outcome *outcome)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- " SIGNATURE " -->\n", stream);
    if (outcome->tally)
        flame_graph_write(stream, outcome->tally);
    else
        flame_graph_write_difference(stream, outcome->difference);
}

const struct format svg_format = {"svg", ".svg", SHAPE_PROFILE | SHAPE_DIFFERENCE, write_svg};
