/* What a senior reviewer would catch in a case. Each remark rests on something in its ledger. */
#pragma once

#include "case/ledger.h"
#include "report/report.h"

void view_review(struct report *report, const struct ledger *ledger);
void review_put_json(struct json_writer *writer, const struct ledger *ledger);
