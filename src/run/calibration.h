/* Measures what this machine's basic operations cost, for floors. */
#pragma once

#include "base/observer.h"
#include "model/floor.h"

/* Sets each cost that can be measured here, and warns of the others. The disk is that of folder,
 * where it uses a file that has no name. It takes about two seconds. */
bool calibrate(struct known_costs *costs, const char *folder, struct observer *observer,
               struct arena *arena, struct error *err);
