#include "model/condition.h"

#include <string.h>

const char *const role_names[ROLE_KINDS] = {"goal", "guard", "expect", "wrong-if"};
const char *const goal_names[DECISION_KINDS] = {"met", "unclear", "missed"};

bool condition_parse(struct condition *out, const char *text, enum role role, struct arena *arena,
                     struct error *err)
{
    /* Read from the right, because a name may hold any character. */
    const char *sign = NULL;
    for (const char *cursor = text; *cursor; cursor++)
        if (*cursor == '<' || *cursor == '>')
            sign = cursor;
    if (!sign) {
        error_set(err, "the condition '%s' has no < or >", text);
        return error_remedy(err,
                            "Write it as 'time<50ms', in quotes: a shell reads a bare < itself.");
    }
    if (sign[1] == '=') {
        error_set(err, "the condition '%s' uses %c=", text, *sign);
        return error_remedy(err, "Did you mean '%.*s%s'?", (int)(sign + 1 - text), text, sign + 2);
    }
    char *subject = text_copy(arena, text, (size_t)(sign - text)), *colon = strrchr(subject, ':');
    *out = (struct condition){.role = role, .text = text, .above = *sign == '>'};
    out->metric = text_trim(arena, colon ? colon + 1 : subject);
    /* As the tables of load have it. */
    out->metric = text_equal(out->metric, "p99.9") ? "p999" : out->metric;
    if (colon) {
        *colon = '\0';
        out->name = text_trim(arena, subject);
    }
    if (!*out->metric) {
        error_set(err, "the condition '%s' names no metric", text);
        return error_remedy(err, "Did you mean 'time%s'?", sign);
    }
    if (!quantity_parse(&out->limit, text_trim(arena, sign + 1), err))
        return error_wrap(err, "the condition '%s'", text);
    return true;
}

bool conditions_add(struct conditions *list, const struct strings *texts, enum role role,
                    struct arena *arena, struct error *err)
{
    list_each (text, texts)
        if (!condition_parse(list_push(arena, list), *text, role, arena, err))
            return error_wrap(err, "--%s", role_names[role]);
    return true;
}

bool condition_check(const struct condition *condition, const struct metrics *metrics,
                     struct error *err)
{
    const struct metric *metric = metrics_require(metrics, condition->metric, err);
    if (!metric)
        return error_wrap(err, "%s '%s'", role_names[condition->role], condition->text);
    enum unit given = condition->limit.unit;
    enum unit wanted = metric->unit == UNIT_COUNT ? UNIT_NONE : metric->unit;
    if (given == wanted || given == UNIT_MULTIPLE || (given == UNIT_NONE && wanted == UNIT_RATE))
        return true;
    error_set(err, "%s '%s': the limit has %s unit for %s", role_names[condition->role],
              condition->text, given == UNIT_NONE ? "no" : "the wrong", metric->name);
    return error_remedy(err, "Give %s; or a multiple of the baseline, such as 0.9x for 10%% less.",
                        unit_example(wanted));
}

bool conditions_comparable(const struct condition *first, const struct condition *second)
{
    return text_equal(first->metric, second->metric) && first->limit.unit == second->limit.unit &&
           text_equal(first->name, second->name);
}

bool conditions_overlap(const struct condition *first, const struct condition *second)
{
    if (!conditions_comparable(first, second))
        return false;
    if (first->above == second->above)
        return true;
    return first->above ? first->limit.value < second->limit.value
                        : first->limit.value > second->limit.value;
}
