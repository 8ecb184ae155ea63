#include "cli/case_command.h"

static const struct option options[] = {
    {"because", 0, "TEXT", .help = "the mechanism: why it is slow"},
    {"expect", 0, "CONDITION", "what the change will bring about, or a diagnosis: 'lock>50%'",
     .repeats = true},
    {"wrong-if", 0, "CONDITION", "what would refute the hypothesis; any one does", .repeats = true},
    {"target", 0, "NAME", .help = "the function or kind of wait that the change will cut"},
    {"force", .help = "record it even if it lies beyond the target's ceiling"},
    EXTEND_OPTION,
    {0},
};

/* A diagnosis can do without the third. */
enum {
    ALWAYS_REQUIRED = 2
};

static bool take(struct entry *out, const struct step *step, const struct arguments *arguments,
                 struct session *session)
{
    for (const struct option *option = options; option < options + ALWAYS_REQUIRED; option++) {
        if (arguments_value(arguments, option->name))
            continue;
        error_set(&session->err, "predict needs --%s, for %s", option->name, option->help);
        return error_remedy(&session->err, "For example: %s", predict_command.example);
    }
    struct prediction prediction = {
        .expect = arguments_values(arguments, "expect", session->arena),
        .wrong_if = arguments_values(arguments, "wrong-if", session->arena),
        .is_forced = arguments_value(arguments, "force"),
    };
    return case_command_text(&prediction.because, arguments, "because", session) &&
           case_command_text(&prediction.target, arguments, "target", session) &&
           step_predict(out, step, prediction, &session->err);
}

static int run(struct session *session, const struct arguments *arguments)
{
    return case_command_step(session, arguments, false, take);
}

const struct command predict_command = {
    .name = "predict",
    .usage = "CASE",
    .summary = "Write down a hypothesis that could be wrong, before you change anything.",
    .example = "perfcase predict import --because 'one commit per row' --expect 'time<0.2x' "
               "--wrong-if 'time>0.5x'",
    .fewest_positional = 1,
    .most_positional = 1,
    .options = options,
    .run = run,
};
