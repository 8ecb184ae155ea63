#include "cli/case_command.h"

static bool take(struct entry *out, const struct step *step, const struct arguments *arguments,
                 struct session *session)
{
    size_t by_file;
    struct verify_order order = {.skips_profiles = arguments_value(arguments, "no-profile")};
    if (!arguments_choice(&by_file, arguments, "ablate", "commits|files", step->arena,
                          &session->err))
        return false;
    if (arguments_value(arguments, "ablate"))
        order.ablate = by_file ? ABLATE_FILES : ABLATE_COMMITS;
    return step_verify(out, step, &arguments->flags, order, &session->err);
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
    .options =
        (const struct option[]){{"ablate", 0, "files",
                                 "test each parameter, commit or file alone; or never by commit",
                                 .implied = "commits"},
                                {"no-profile", .help = "do not profile the variants again"},
                                EXTEND_OPTION,
                                {0}},
    .key_groups = KEYS_CONDITIONS | KEYS_SAMPLING,
    .keys =
        (const struct key_help[]){
            {KEY_URL, "a service's URL again, with the credential that the case did not keep"},
            {KEY_HEADER, "likewise, a header"},
            {KEY_READY, "likewise, its test of readiness"},
            {KEY_RATE, "another load for both variants, which does not meet the goal"},
            {KEY_CONNECTIONS, "likewise"},
            {KEY_DURATION, "of one run's load"},
            {0}},
    .shapes = SHAPE_RESULTS,
    .run = run,
};
