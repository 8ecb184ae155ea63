/* How many iterations make a sample. */
#pragma once

#include "micro/suite.h"

/* Sets the iterations of every variant, by calling it. */
bool calibrate(struct suite *suite, struct benchmark *benchmark);
