#include "experiment/variant.h"

#include "experiment/parameters.h"
#include "experiment/secrets.h"

struct expansion {
    const struct workload *workload;
    enum workload_key subject;      /* each of its values makes a variant: run, start or url */
    LIST(enum workload_key) filled; /* the other keys that have one value for each variant */
    LIST(struct parameter_list) lists;
    size_t combinations; /* of commands and parameters */
    size_t total;        /* with the reference */
    struct arena *arena;
};

static struct expansion begin_expansion(const struct workload *workload, struct arena *arena)
{
    static const enum workload_key hooks[] = {KEY_BUILD, KEY_SETUP,    KEY_PREPARE,
                                              KEY_CHECK, KEY_CONCLUDE, KEY_CLEANUP,
                                              KEY_INPUT, KEY_OUTPUT,   KEY_READ_FILE};
    struct expansion expansion = {.workload = workload, .subject = KEY_RUN, .arena = arena};
    if (workload_is_service(workload))
        expansion.subject = workload->values[KEY_URL].count > workload->values[KEY_START].count
                                ? KEY_URL
                                : KEY_START;
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        *list_push(arena, &expansion.filled) = hooks[i];
    for (enum workload_key key = 0; key < WORKLOAD_KEYS; key++)
        if (workload_keys[key].group == KEYS_SERVICE && key != expansion.subject &&
            key != KEY_HEADER && key != KEY_KEY)
            *list_push(arena, &expansion.filled) = key;
    return expansion;
}

static bool key_uses(const struct workload *workload, enum workload_key key, const char *name)
{
    list_each (text, &workload->values[key])
        if (parameter_is_used(name, *text))
            return true;
    return false;
}

static bool read_lists(struct expansion *expansion, struct observer *observer, struct error *err)
{
    const struct workload *workload = expansion->workload;
    expansion->combinations = workload->values[expansion->subject].count;
    list_each (text, &workload->values[KEY_SET]) {
        struct parameter_list *list = list_push(expansion->arena, &expansion->lists);
        if (!parameter_list_parse(list, *text, expansion->arena, err))
            return false;
        expansion->combinations *= list->values.count;
        if (expansion->combinations > MOST_VARIANTS) {
            error_set(err, "the parameters make more than %d variants", MOST_VARIANTS);
            return error_remedy(err, "Give them fewer values.");
        }
        bool used = key_uses(workload, expansion->subject, list->name) ||
                    key_uses(workload, KEY_HEADER, list->name) ||
                    key_uses(workload, KEY_KEY, list->name);
        list_each (key, &expansion->filled)
            used |= key_uses(workload, *key, list->name);
        if (!used)
            observer_warn(observer,
                          "{%s} appears in no command or hook, so its value changes nothing.",
                          list->name);
    }
    expansion->total = expansion->combinations + workload->values[KEY_REFERENCE].count;
    return true;
}

static bool check_counts(const struct expansion *expansion, struct error *err)
{
    const struct workload *workload = expansion->workload;
    list_each (key, &expansion->filled) {
        size_t count = workload->values[*key].count;
        if (count > 1 && count != expansion->total) {
            error_set(err, "--%s is given %zu times for %s", workload_keys[*key].name, count,
                      text_count(expansion->arena, expansion->total, "variant"));
            return error_remedy(err, "Give it once, or once for each variant (the reference too).");
        }
    }
    size_t names = workload->values[KEY_COMMAND_NAME].count;
    if (names > expansion->combinations ||
        (expansion->lists.count && names > 1 && names != expansion->combinations)) {
        error_set(err, "--command-name is given %zu times for %s", names,
                  text_count(expansion->arena, expansion->combinations, "variant"));
        return error_remedy(err,
                            "Give one for each; with parameters, one that holds {NAME} will do.");
    }
    if (workload->values[KEY_REFERENCE_NAME].count && !workload->values[KEY_REFERENCE].count) {
        error_set(err, "--reference-name has no reference to name");
        return error_remedy(err, "Add --reference CMD.");
    }
    return true;
}

static void fill_hooks(struct variant *variant, const struct expansion *expansion, size_t position)
{
    variant->directory = expansion->workload->directory;
    list_each (key, &expansion->filled) {
        const struct strings *values = &expansion->workload->values[*key];
        if (values->count)
            variant->text[*key] =
                parameters_fill(&variant->parameters,
                                values->items[values->count > 1 ? position : 0], expansion->arena);
    }
    if (variant->text[KEY_START])
        variant->text[KEY_RUN] = variant->text[KEY_START];
    variant->text[KEY_START] = NULL;
}

/* Its name or command, and then whichever varying parameters cannot be seen in that. */
static const char *make_label(const struct variant *variant, const struct expansion *expansion,
                              const char *template)
{
    struct arena *arena = expansion->arena;
    struct strings hidden = {0};
    list_each (list, &expansion->lists)
        if (list->values.count > 1 && !parameter_is_used(list->name, template))
            strings_add(arena, &hidden,
                        text_format(arena, "%s = %s", list->name,
                                    parameters_find(&variant->parameters, list->name)));
    const char *label = variant->alias ? variant->alias : variant->text[KEY_RUN];
    return hidden.count ? text_format(arena, "%s (%s)", label, strings_join(arena, &hidden, ", "))
                        : label;
}

static struct variant make_combination(const struct expansion *expansion, size_t index)
{
    struct arena *arena = expansion->arena;
    const struct strings *commands = &expansion->workload->values[expansion->subject];
    const struct strings *names = &expansion->workload->values[KEY_COMMAND_NAME];
    const char *command = commands->items[index % commands->count];
    const char *name = index < names->count ? names->items[index] : NULL;
    bool shared_name = names->count == 1 && expansion->lists.count;
    if (shared_name)
        name = names->items[0];

    struct variant variant = {0};
    size_t rest = index / commands->count;
    list_each (list, &expansion->lists) {
        *list_push(arena, &variant.parameters) =
            (struct parameter){list->name, list->values.items[rest % list->values.count]};
        rest /= list->values.count;
        if (!parameter_is_used(list->name, command))
            strings_add(arena, &variant.unshown, list->name);
    }
    variant.text[expansion->subject] = parameters_fill(&variant.parameters, command, arena);
    variant.text[KEY_RUN] = expansion->subject == KEY_URL
                                ? secrets_hide_in_url(variant.text[KEY_URL], arena)
                                : variant.text[expansion->subject];
    variant.alias = parameters_fill(&variant.parameters, name, arena);
    variant.label = name && !shared_name ? variant.alias
                                         : make_label(&variant, expansion, name ? name : command);
    return variant;
}

static bool label_is_taken(const struct variants *variants, const char *label)
{
    list_each (variant, variants)
        if (text_equal(variant->label, label))
            return true;
    return false;
}

static void add_variant(struct variants *out, struct variant variant,
                        const struct expansion *expansion)
{
    fill_hooks(&variant, expansion, out->count);
    while (label_is_taken(out, variant.label))
        variant.label = text_format(expansion->arena, "%s #%zu", variant.label, out->count + 1);
    *list_push(expansion->arena, out) = variant;
}

bool variants_expand(struct variants *out, const struct workload *workload,
                     struct observer *observer, struct arena *arena, struct error *err)
{
    struct expansion expansion = begin_expansion(workload, arena);
    if (!workload->values[expansion.subject].count) {
        error_set(err, "there is no command to run");
        return error_remedy(err, "Give one, in quotes; or in perfcase.yaml, under 'run:'.");
    }
    if (!read_lists(&expansion, observer, err) || !check_counts(&expansion, err))
        return false;
    *out = (struct variants){0};
    const char *reference = workload_value(workload, KEY_REFERENCE);
    if (reference) {
        const char *alias = workload_value(workload, KEY_REFERENCE_NAME);
        struct variant variant = {.label = alias ? alias : reference, .alias = alias};
        variant.text[KEY_RUN] = reference;
        add_variant(out, variant, &expansion);
    }
    for (size_t i = 0; i < expansion.combinations; i++)
        add_variant(out, make_combination(&expansion, i), &expansion);
    return true;
}
