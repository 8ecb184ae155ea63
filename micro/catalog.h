/* The benchmarks that the program has defined. */
#pragma once

#include "micro/suite.h"

/* Fills the suite with those that filter matches, or with all for NULL. It fails on a mistake in
 * any definition, and when nothing is left. */
bool catalog_choose(struct suite *suite, const char *filter);
