/* The most that removing one cost could gain. */
#pragma once

#include "format/document.h"
#include "model/budget.h"
#include "report/report.h"

/* Whether that would meet the goal. */
enum reach {
    REACH_UNKNOWN, /* no goal that is still missed is about this time */
    REACH_COULD,
    REACH_NO,
    REACHES
};

struct ceiling {
    const char *workload, *name;
    bool is_state;
    enum state state;
    double share, most; /* of the wall time, as in struct part */
    bool is_estimate;
    bool is_binding; /* on the judged metric */
    enum reach reach;
    const char *beyond; /* an expectation that asks for more, or NULL */
};

struct ceilings {
    struct ceiling *items;
    size_t count, capacity;
};

/* The first that something is expected beyond, or NULL. */
const struct ceiling *ceilings_broken(const struct ceilings *ceilings);

void ceilings_put_json(struct json_writer *writer, const struct ceilings *ceilings);
struct ceilings ceilings_get_json(struct json_reader *reader);

/* As a table, for a profile; and as bullets, for a prediction's target. */
void view_ceilings(struct report *report, const struct ceilings *ceilings);
void view_target_ceilings(struct report *report, const struct ceilings *ceilings);
