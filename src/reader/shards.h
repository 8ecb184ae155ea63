/* Latencies that several machines took of one run are one run, and no independent samples. */
#pragma once

#include "reader/dataset.h"

/* Adds the shards of each run to the earliest of them, and empties the rest: their format becomes
 * NULL. The n-th run is made of each shard's n-th file in time. */
bool shards_join(struct dataset *datasets, size_t count, struct arena *arena, struct error *err);
