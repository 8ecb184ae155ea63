/* The .cpuprofile of Chrome, node, Deno and Bun: a tree of calls, and the node of each sample. */
#include "reader/stacks.h"

#include <math.h>
#include <stdlib.h>

struct call {
    json_t *json;
    size_t parent; /* its place, from 1; 0 for none */
    uint32_t node;
    bool is_placed;
};

struct moment {
    double at_us;
    uint32_t node;
};

struct parser {
    struct intake *intake;
    struct call *calls;
    size_t count;
    struct table places; /* by id, from 1 */
    struct stacker stacker;
};

static bool knows(json_t *root)
{
    return json_object_get(json_array_get(json_object_get(root, "nodes"), 0), "callFrame");
}

static size_t place_of(const struct parser *parser, const json_t *id)
{
    double number = loose_number(id);
    return fabs(number) < 0x1p53 ? table_get(&parser->places, (uint64_t)(int64_t)number) : 0;
}

static bool link_calls(struct parser *parser, json_t *nodes)
{
    json_t *node, *child;
    size_t i, k;
    json_array_foreach (nodes, i, node) {
        double id = loose_member(node, "id");
        if (!(fabs(id) < 0x1p53))
            return intake_expected(parser->intake, "nodes", i, "an \"id\"");
        parser->calls[i].json = node;
        table_put(parser->intake->input->arena, &parser->places, (uint64_t)(int64_t)id, i + 1);
    }
    json_array_foreach (nodes, i, node) {
        if (json_object_get(node, "parent"))
            parser->calls[i].parent = place_of(parser, json_object_get(node, "parent"));
        json_array_foreach (json_object_get(node, "children"), k, child)
            if (place_of(parser, child))
                parser->calls[place_of(parser, child) - 1].parent = i + 1;
    }
    return true;
}

static void place_call(struct parser *parser, struct call *call)
{
    json_t *about = json_object_get(call->json, "callFrame");
    const char *name = loose_string(about, "functionName"), *url = loose_string(about, "url");
    call->is_placed = true;
    if (!call->parent && text_equal(name, "(root)"))
        return;
    struct frame frame = {name && *name ? name : "(anonymous)", NULL, url && *url ? url : NULL};
    call->node =
        stacker_child(&parser->stacker, call->parent ? parser->calls[call->parent - 1].node : 0,
                      profile_frame(&parser->intake->out->profile, frame));
}

static bool place_calls(struct parser *parser)
{
    size_t *path = arena_alloc(parser->intake->input->arena, parser->count, sizeof(*path));
    for (size_t i = 0; i < parser->count; i++) {
        size_t depth = 0;
        for (size_t at = i + 1; at && !parser->calls[at - 1].is_placed;
             at = parser->calls[at - 1].parent) {
            if (depth == parser->count)
                return intake_expected(parser->intake, "nodes", i, "a tree without loops");
            path[depth++] = at - 1;
        }
        while (depth)
            place_call(parser, &parser->calls[path[--depth]]);
    }
    return !parser->stacker.failed;
}

static int by_time(const void *left, const void *right)
{
    const struct moment *a = left, *b = right;
    return (a->at_us > b->at_us) - (a->at_us < b->at_us);
}

/* A delta may be negative, so the samples are put in order first. Each lasts until the next. */
static bool read_samples(struct parser *parser, json_t *samples, json_t *deltas)
{
    struct intake *intake = parser->intake;
    size_t count = json_array_size(samples);
    struct moment *moments = arena_alloc(intake->input->arena, count, sizeof(*moments));
    double at_us = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = place_of(parser, json_array_get(samples, i));
        at_us += loose_number(json_array_get(deltas, i));
        if (!place || !(fabs(at_us) < 1e14))
            return intake_expected(intake, "samples", i,
                                   "the id of a node, with its time in \"timeDeltas\",");
        moments[i] = (struct moment){at_us, parser->calls[place - 1].node};
    }
    qsort(moments, count, sizeof(*moments), by_time);
    for (size_t i = 0; i + 1 < count; i++) {
        double seconds = (moments[i + 1].at_us - moments[i].at_us) / 1e6;
        stacks_charge(intake, moments[i].node, seconds, seconds);
    }
    return true;
}

static bool read_cpuprofile(struct intake *intake)
{
    json_t *nodes = json_object_get(intake->json, "nodes");
    struct parser parser = {intake, .count = json_array_size(nodes), .stacker.intake = intake};
    parser.calls = arena_alloc(intake->input->arena, parser.count, sizeof(struct call));
    double wall_s =
        (loose_member(intake->json, "endTime") - loose_member(intake->json, "startTime")) / 1e6;
    stacks_begin(intake, UNIT_SECONDS, SIGHT_CPU)->phases.items[0].wall_s =
        wall_s > 0 && wall_s < 1e9 ? wall_s : 0;
    return link_calls(&parser, nodes) && place_calls(&parser) &&
           read_samples(&parser, json_object_get(intake->json, "samples"),
                        json_object_get(intake->json, "timeDeltas"));
}

const struct reader cpuprofile_reader = {"cpuprofile", SHAPE_PROFILE, NULL, knows, read_cpuprofile};
