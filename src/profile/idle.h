/* Tells waits that hold a program up from those of threads with nothing to do.
 *
 * Both sleep in the same system calls, so this goes by behaviour, in two steps. When a thread ends,
 * its waits are suspected or cleared by its own habits (suspicion.c). When all have ended, the
 * suspects at each stack are judged together (idle.c). docs/profiler.md gives the rules. */
#pragma once

#include "profile/books.h"

enum {
    FEW_WAKINGS = 8
};

/* Marks the waits of one thread, and enters it in their crowds. */
void idle_suspect(struct books *books, struct account *account);

/* Decides how much of each crowd's wait counts. */
void idle_decide(struct books *books);

/* What a frame of a language's runtime says of the waits under it. */
enum crowd_hint idle_hint(const char *function);

/* The seconds of a charge that count, and their state. The rest is set aside. */
double idle_counted(struct books *books, const struct charge *charge, enum state *state);
