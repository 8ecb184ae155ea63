/* The results, for people. */
#pragma once

#include "micro/suite.h"

#include <stdio.h>

void table_print(FILE *stream, struct suite *suite);
