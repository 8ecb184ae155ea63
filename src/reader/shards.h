/* Latencies that several machines took of one run are one run, and no independent samples. */
#pragma once

#include "reader/dataset.h"

/* Adds the shards of each run to the earliest of them, and empties the rest: their format becomes
 * NULL. What is amiss goes to notes. */
bool shards_join(struct dataset *datasets, size_t count, struct strings *notes, struct arena *arena,
                 struct error *err);
