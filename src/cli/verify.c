#include "cli/case_command.h"

static bool take(struct entry *out, const struct step *step, const struct arguments *arguments,
                 struct session *session)
{
    return step_verify(out, step, &arguments->flags, &session->err);
}

static int run(struct session *session, const struct arguments *arguments)
{
    return case_command_step(session, arguments, false, take);
}

const struct command verify_command = {
    .name = "verify",
    .usage = "CASE",
    .summary = "Rerun the working tree, interleaved with the baseline, and judge the hypothesis.",
    .example = "perfcase verify import",
    .fewest_positional = 1,
    .most_positional = 1,
    .key_groups = KEYS_CONDITIONS | KEYS_SAMPLING,
    .shapes = SHAPE_RESULTS,
    .run = run,
};
