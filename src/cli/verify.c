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
    .keys =
        (const struct key_help[]){
            {KEY_URL, "a service's URL again, with the credential that the case did not keep"},
            {KEY_HEADER, "likewise, a header"},
            {KEY_READY, "likewise, its test of readiness"},
            {KEY_DURATION, "of one run's load"},
            {0}},
    .shapes = SHAPE_RESULTS,
    .run = run,
};
