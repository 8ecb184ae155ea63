#include "cli/profile_command.h"

bool profile_command_rows(size_t *out, const struct arguments *arguments, struct session *session)
{
    const char *top = arguments_value(arguments, "top");
    *out = 12;
    return !top || count_parse(out, top, &session->err) || error_wrap(&session->err, "--top");
}

bool profile_command_narrow(struct profile *profile, const struct arguments *arguments,
                            struct session *session)
{
    struct strings phases = arguments_values(arguments, "phase", session->arena);
    if (arguments->flags.values[KEY_OURS].count)
        profile->ours = arguments->flags.values[KEY_OURS];
    return profile_keep_phases(profile, &phases, &session->err) ||
           error_wrap(&session->err, "--phase");
}
