/* What the steps of a case have to say. */
#pragma once

#include "case/ledger.h"
#include "report/report.h"

void view_opening(struct report *report, const struct opening *opening);
void view_prediction(struct report *report, const struct prediction *prediction);
void view_changes(struct report *report, const struct strings *changed, size_t most);
/* The measurements of a verification. */
void view_evidence(struct report *report, const struct verification *verification);
/* What became of the hypothesis, and the advice. */
void view_conclusion(struct report *report, const struct verification *verification);

/* Whatever the step that made this entry should print; for a profile, what follows that. */
void view_entry(struct report *report, const struct entry *entry);

#define RECORD_TITLE "Performance case "

/* The whole record, for a pull request. */
void view_record(struct report *report, const struct ledger *ledger);
