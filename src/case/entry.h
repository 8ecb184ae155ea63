/* What a case records: one entry for each step. */
#pragma once

#include "experiment/snapshot.h"
#include "experiment/workload.h"
#include "format/document.h"
#include "model/results.h"
#include "model/split.h"

struct opening {
    struct workloads workloads; /* their directories are relative to the checkout's root */
    struct snapshot snapshot;
    const char *inputs_id; /* NULL without inputs */
    struct results results;
    LIST(struct split) splits; /* one for each workload; none if it was interrupted */
};

struct prediction {
    size_t number;     /* H1 is 1 */
    size_t supersedes; /* 0 for none */
    size_t baseline;   /* the entry, from 1, whose code it is to be tested against */
    const char *because;
    struct strings expect, wrong_if;
};

enum advice {
    ADVICE_CONTINUE,
    ADVICE_KEEP,
    ADVICE_REVERT,
    ADVICE_STOP,
    ADVICE_KINDS
};

extern const char *const advice_names[ADVICE_KINDS];
/* supported, unclear, refuted */
extern const char *const hypothesis_names[DECISION_KINDS];

struct verification {
    size_t number;   /* of the hypothesis; 0 for an exploratory run */
    size_t baseline; /* the entry, from 1, whose code was the baseline */
    enum decision hypothesis;
    const char *reason;  /* why it is unclear, or NULL */
    bool after_the_fact; /* this very change had been measured before the prediction was made */
    enum advice advice;
    const char *explanation; /* of the advice, as it was given */
    struct strings changed;
    struct snapshot snapshot;
    struct strings set; /* the candidate's parameters, where they are not the opening's */
    struct results results;
};

/* A verify whose measurement was invalid. */
struct failure {
    size_t number;
    const char *message;
    struct strings changed;
};

enum entry_kind {
    ENTRY_OPEN,
    ENTRY_PREDICT,
    ENTRY_VERIFY,
    ENTRY_INVALID,
    ENTRY_CLOSE,
    ENTRY_KINDS
};

extern const char *const entry_names[ENTRY_KINDS];

struct entry {
    enum entry_kind kind;
    const char *case_name;
    const char *time;
    union {
        struct opening opening;
        struct prediction prediction;
        struct verification verification;
        struct failure failure;
        const char *closing_reason;
    };
};

/* The document in the ledger, which is also what the step's --json prints. subject is an entry. */
void entry_write_json(struct json_writer *writer, const void *subject);
bool entry_read(struct entry *out, const char *path, struct arena *arena, struct error *err);

/* Whether the hypothesis, the goals and guards, and "not worse" all hold. */
enum decision verification_gate(const struct verification *verification);
