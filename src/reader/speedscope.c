/* speedscope's format: a profile for each thread, of samples or of frames that open and close. */
#include "reader/stacks.h"

#include <math.h>

struct parser {
    struct intake *intake;
    struct stacker stacker;
    uint32_t *frames;
    size_t frame_count;
    double scale;
    size_t disorders;
};

/* .NET ends each stack with one of these, which is its caller's time. */
static const uint32_t pseudo_frame = UINT32_MAX;

static bool knows(json_t *root)
{
    return json_object_get(json_object_get(root, "shared"), "frames") &&
           json_object_get(root, "profiles");
}

static size_t index_of(const struct parser *parser, const json_t *value)
{
    double index = loose_number(value);
    return index >= 0 && index < (double)parser->frame_count ? (size_t)index : SIZE_MAX;
}

static uint32_t enter(struct parser *parser, uint32_t node, size_t index)
{
    return parser->frames[index] == pseudo_frame
               ? node
               : stacker_child(&parser->stacker, node, parser->frames[index]);
}

static bool read_sampled(struct parser *parser, json_t *thread)
{
    json_t *stack, *item, *weights = json_object_get(thread, "weights");
    size_t i, k;
    json_array_foreach (json_object_get(thread, "samples"), i, stack) {
        uint32_t node = 0;
        json_array_foreach (stack, k, item) {
            if (index_of(parser, item) == SIZE_MAX)
                return intake_expected(parser->intake, "samples", i,
                                       "a list of indices into the frames");
            node = enter(parser, node, index_of(parser, item));
        }
        /* Samples with one stack may have been added up. */
        double weight = unit_convert(loose_number(json_array_get(weights, i)), parser->scale);
        if (!stacks_charge(parser->intake, node, weight,
                           parser->intake->out->profile.unit == UNIT_SECONDS ? 0.01 : 1))
            return intake_expected(parser->intake, "weights", i, "a number of 0 or more");
    }
    return true;
}

struct open_frame {
    size_t index;
    uint32_t node;
};

struct open_frames {
    struct open_frame *items;
    size_t count, capacity;
};

/* A frame that closes out of order is taken out from under the others. */
static void close_frame(struct parser *parser, struct open_frames *open, size_t index)
{
    size_t at = open->count;
    while (at && open->count - at < 64 && open->items[at - 1].index != index)
        at--;
    parser->disorders += at != open->count || !at;
    if (!at || open->items[at - 1].index != index)
        return;
    for (open->count--, at--; at < open->count; at++) {
        index = open->items[at + 1].index;
        open->items[at] =
            (struct open_frame){index, enter(parser, at ? open->items[at - 1].node : 0, index)};
    }
}

static bool read_evented(struct parser *parser, json_t *thread)
{
    struct intake *intake = parser->intake;
    struct open_frames open = {0};
    double last = NAN;
    json_t *event;
    size_t i;
    json_array_foreach (json_object_get(thread, "events"), i, event) {
        size_t index = index_of(parser, json_object_get(event, "frame"));
        double at = loose_member(event, "at");
        bool opens = text_equal(loose_string(event, "type"), "O");
        uint32_t node = open.count ? open.items[open.count - 1].node : 0;
        if (index == SIZE_MAX || isnan(at) ||
            (!opens && !text_equal(loose_string(event, "type"), "C")) ||
            (open.count &&
             !stacks_charge(intake, node, unit_convert(fmax(0, at - last), parser->scale), 1e-3)))
            return intake_expected(intake, "events", i,
                                   "an O or a C, with its \"frame\" and its time \"at\",");
        last = fmax(last, at);
        if (opens)
            *list_push(intake->input->arena, &open) =
                (struct open_frame){index, enter(parser, node, index)};
        else
            close_frame(parser, &open, index);
    }
    parser->disorders += open.count;
    if (open.count)
        stacks_charge(intake, open.items[open.count - 1].node,
                      unit_convert(loose_member(thread, "endValue") - last, parser->scale), 1e-3);
    return true;
}

static bool read_frames(struct parser *parser, json_t *frames)
{
    json_t *frame;
    size_t i;
    parser->frame_count = json_array_size(frames);
    parser->frames =
        arena_alloc(parser->intake->input->arena, parser->frame_count, sizeof(uint32_t));
    json_array_foreach (frames, i, frame) {
        const char *name = loose_string(frame, "name");
        if (!name)
            return intake_expected(parser->intake, "frames", i, "a \"name\"");
        parser->frames[i] =
            text_equal(name, "CPU_TIME") || text_equal(name, "UNMANAGED_CODE_TIME")
                ? pseudo_frame
                : profile_frame(&parser->intake->out->profile,
                                (struct frame){name, NULL, loose_string(frame, "file")});
        if (parser->frames[i] == pseudo_frame)
            intake_note(parser->intake,
                        ".NET samples every thread, so those that wait are in it too.");
    }
    return true;
}

static bool read_speedscope(struct intake *intake)
{
    struct parser parser = {intake, .stacker.intake = intake};
    struct profile *profile = stacks_begin(intake, UNIT_COUNT, SIGHT_UNKNOWN);
    if (!read_frames(&parser, json_object_get(json_object_get(intake->json, "shared"), "frames")))
        return false;
    json_t *thread;
    size_t i, others = 0;
    json_array_foreach (json_object_get(intake->json, "profiles"), i, thread) {
        const char *type = loose_string(thread, "type"), *spelling = loose_string(thread, "unit");
        struct dimension dimension = dimension_of(spelling ? spelling : "");
        bool has_unit =
            dimension.metric.unit == UNIT_SECONDS || dimension.metric.unit == UNIT_BYTES;
        enum unit unit = has_unit ? dimension.metric.unit : UNIT_COUNT;
        if (!text_equal(type, "sampled") && !text_equal(type, "evented"))
            return intake_expected(intake, "profiles", i, "the \"type\" sampled or evented");
        profile->unit = i ? profile->unit : unit;
        parser.scale = has_unit ? dimension.scale : 1;
        others += unit != profile->unit;
        if (unit == profile->unit &&
            !(text_equal(type, "sampled") ? read_sampled : read_evented)(&parser, thread))
            return false;
    }
    intake_note_skipped(intake, others, "profile", "the first has another unit");
    if (parser.disorders)
        intake_note(intake, "%s closed out of order, or not at all.",
                    text_count(intake->arena, parser.disorders, "frame"));
    return true;
}

const struct reader speedscope_reader = {"speedscope", SHAPE_PROFILE, NULL, knows, read_speedscope};
