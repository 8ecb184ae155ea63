#include "reader/stacks.h"

#include <math.h>

struct profile *stacks_begin(struct intake *intake, enum unit unit, enum sight sight)
{
    struct profile *profile = &intake->out->profile;
    profile_start(profile, unit, intake->arena);
    profile->format = intake->out->format;
    profile->sight = sight;
    profile->command = intake->path ? intake->path : "stdin";
    *list_push(intake->arena, &profile->phases) = (struct phase){.name = "start"};
    strings_add(intake->arena, &profile->programs, "");
    return profile;
}

uint32_t stacker_child(struct stacker *stacker, uint32_t parent, uint32_t frame)
{
    struct intake *intake = stacker->intake;
    if (stacker->failed)
        return 0;
    uint32_t node = profile_node(&intake->out->profile, parent, frame);
    while (stacker->depths.count <= node)
        *list_push(intake->input->arena, &stacker->depths) = 0;
    stacker->depths.items[node] = stacker->depths.items[parent] + 1;
    if (stacker->depths.items[node] <= MOST_PROFILE_DEPTH && node < MOST_PROFILE_NODES - 1)
        return node;
    error_set(intake->err,
              "it has a stack of more than %d frames, or more than %d in all its stacks",
              MOST_PROFILE_DEPTH, MOST_PROFILE_NODES);
    stacker->failed = intake->input->failed = true;
    return 0;
}

bool stacks_charge(struct intake *intake, uint32_t node, double value, double weight)
{
    struct profile *profile = &intake->out->profile;
    if (!(value >= 0 && value <= profile_most_cost(profile->unit)))
        return false;
    if (value > 0)
        profile_charge(profile,
                       &(struct cost){node,
                                      .state = profile->sight == SIGHT_CPU ? STATE_CPU : STATE_NONE,
                                      .value = value, .variance = value * fmin(weight, value)});
    return true;
}
