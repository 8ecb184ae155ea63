/* What the reader has to know before trusting the figures. */
#pragma once

#include "micro/suite.h"

/* Adds the warnings of a suite that has been measured. */
void caveats_add(struct suite *suite);
