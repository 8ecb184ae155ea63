/* Flame graphs, after Brendan Gregg, each as one <svg> element without a script. */
#pragma once

#include "model/difference.h"

#include <stdio.h>

/* Coloured by whose code it is, and by the kind of wait. */
void flame_graph_write(FILE *stream, const struct tally *tally);

/* Before and after on one scale, so that what vanished shows too. Coloured by the change. */
void flame_graph_write_difference(FILE *stream, const struct difference *difference);
