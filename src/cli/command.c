#include "cli/command.h"

static struct option option_for_key(const struct command *command, enum workload_key key)
{
    const struct key_info *info = &workload_keys[key];
    struct option option = {info->name,    0,   info->value_name, info->help, info->repeats,
                            info->implied, info};
    for (const struct key_letter *entry = command->letters; entry && entry->letter; entry++)
        if (entry->key == key)
            option.letter = entry->letter;
    return option;
}

static bool has_own_help(const struct command *command, enum workload_key key)
{
    const struct key_help *entry = command->keys;
    while (entry && entry->help && entry->key != key)
        entry++;
    return entry && entry->help;
}

struct options command_options(const struct command *command, struct arena *arena)
{
    struct strings extensions = format_extensions(command->shapes, arena);
    const struct option common[] = {
        {"json", .help = "print one JSON document, and nothing else, on stdout"},
        {"save", 0, "FILE",
         text_format(arena, "also write FILE (%s), or FORMAT:FILE",
                     strings_join(arena, &extensions, " ")),
         .repeats = true},
        {"help", 'h', .help = "show this"},
    };
    struct options options = {0};
    for (enum workload_key key = 0; key < WORKLOAD_KEYS; key++)
        if (workload_keys[key].group & command->key_groups && !has_own_help(command, key))
            *list_push(arena, &options) = option_for_key(command, key);
    for (const struct option *option = command->options; option && option->name; option++)
        *list_push(arena, &options) = *option;
    for (const struct key_help *entry = command->keys; entry && entry->help; entry++) {
        struct option option = option_for_key(command, entry->key);
        option.help = entry->help;
        *list_push(arena, &options) = option;
    }
    for (size_t i = 0; i < COUNT_OF(common); i++)
        *list_push(arena, &options) = common[i];
    return options;
}

void command_print_help(const struct command *command, struct arena *arena)
{
    enum {
        FLAG_WIDTH = 28
    };
    printf("%s\n\nUsage: perfcase %s [FLAGS] %s\n\n  %s\n\nFlags:\n", command->summary,
           command->name, command->usage, command->example);
    struct options options = command_options(command, arena);
    list_each (option, &options) {
        struct builder flag = {.arena = arena};
        builder_add(&flag, option->letter ? text_format(arena, "-%c, ", option->letter) : "    ");
        builder_format(&flag, "--%s", option->name);
        if (option->values)
            builder_format(&flag, option->implied ? "[=%s]" : " %s", option->values);
        if (flag.length > FLAG_WIDTH)
            printf("  %s\n  %*s  %s\n", flag.data, FLAG_WIDTH, "", option->help);
        else
            printf("  %-*s  %s\n", FLAG_WIDTH, flag.data, option->help);
    }
}
