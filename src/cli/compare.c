#include "cli/profile_command.h"
#include "format/profile_json.h"
#include "report/profile_view.h"

static bool read_profiles(struct profile profiles[SIDES], const struct arguments *arguments,
                          struct session *session)
{
    const char **paths = arguments->positional.items;
    struct error *err = &session->err;
    for (enum side side = 0; side < SIDES; side++) {
        if (!profile_read_json(&profiles[side], paths[side], session->arena, err))
            return *err->remedy ? false
                                : error_remedy(err, "Give two profiles that why saved as JSON.");
        if (!profile_command_narrow(&profiles[side], arguments, session))
            return error_wrap(err, "%s", paths[side]);
    }
    if (profiles[BEFORE].unit != profiles[AFTER].unit) {
        bool heap_first = profiles[BEFORE].unit == UNIT_BYTES;
        error_set(err, "%s is a profile of the heap, and %s one of time", paths[!heap_first],
                  paths[heap_first]);
        return error_remedy(err, "Take both with --heap, or both without.");
    }
    if (profiles[BEFORE].unit == UNIT_SECONDS &&
        profile_has_stacks(&profiles[BEFORE]) != profile_has_stacks(&profiles[AFTER])) {
        error_set(err, "%s has no stacks, so every function would seem to have changed",
                  paths[profile_has_stacks(&profiles[BEFORE])]);
        return error_remedy(err, "Take both with --quick, or both without.");
    }
    /* One idea of the user's own code for both. */
    if (profiles[AFTER].ours.count)
        profiles[BEFORE].ours = profiles[AFTER].ours;
    profiles[AFTER].ours = profiles[BEFORE].ours;
    return true;
}

static int run(struct session *session, const struct arguments *arguments)
{
    struct profile profiles[SIDES];
    size_t rows;
    if (!profile_command_rows(&rows, arguments, session) ||
        !read_profiles(profiles, arguments, session))
        return session_fail(session);
    struct difference difference =
        difference_make(&profiles[BEFORE], &profiles[AFTER], session->arena);
    struct report report = {.arena = session->arena};
    view_difference(&report, &difference, rows);
    struct outcome outcome = {.report = &report,
                              .write_json = difference_write_json,
                              .subject = &difference,
                              .difference = &difference};
    return session_finish(session, &outcome, DECISION_HOLDS);
}

const struct command compare_command = {
    .name = "compare",
    .usage = "OLD NEW",
    .summary = "What changed between two profiles?",
    .example = "perfcase compare before.json after.json --save change.svg",
    .fewest_positional = 2,
    .most_positional = 2,
    .options = (const struct option[]){PHASE_OPTION, TOP_OPTION, {0}},
    .key_groups = KEYS_PROFILES,
    .shapes = SHAPE_DIFFERENCE,
    .run = run,
};
