#pragma once

#include "base/text.h"

/* The known name that typed is most likely a slip for, or NULL when none is close. */
const char *spelling_nearest(const char *typed, const struct strings *known);
