/* What the readers of profiles share. */
#pragma once

#include "reader/reader.h"

/* Start the dataset's profile with this. */
struct profile *stacks_begin(struct intake *intake, enum unit unit, enum sight sight);

/* The child of a node. Past the limits on depth and size it fails, and gives 0. */
struct stacker {
    struct intake *intake;
    LIST(uint32_t) depths; /* of each node */
    bool failed;
};

uint32_t stacker_child(struct stacker *stacker, uint32_t parent, uint32_t frame);

/* Adds a cost that came in samples of the given weight. False unless it is a number of 0 or more.
 */
bool stacks_charge(struct intake *intake, uint32_t node, double value, double weight);
