#pragma once

#include "base/text.h"

/* Reads text that is one number and nothing else, apart from blank space around it. */
bool number_read(double *out, struct text text);
