/* Tells waits that hold a program up from those of threads with nothing to do.
 *
 * Both sleep in the same system calls, so this goes by behaviour. A wait is suspected if its thread
 * spends its life there, or if it is the thread's outermost: the one that it comes back to between
 * pieces of work. A suspected wait still counts in two cases:
 *
 * - The threads that wait there take turns, and nobody hands them work. That is a lock by another
 *   name, such as a semaphore or an interpreter's.
 * - No thread was at work, and nothing else explains that wall time. */
#pragma once

#include "profile/books.h"

/* Marks the waits of one thread, and enters it in their crowds. */
void idle_suspect(struct books *books, struct account *account);

/* Once all threads are settled: decides the fate of each crowd. */
void idle_decide(struct books *books);

/* The seconds of a charge that count, and their state. The rest is set aside. */
double idle_counted(struct books *books, const struct charge *charge, enum state *state);
