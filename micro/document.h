/* The JSON documents of docs/json.md. */
#pragma once

#include "micro/suite.h"

#include <stdio.h>

void document_write_results(FILE *stream, const struct suite *suite);
void document_write_names(FILE *stream, const struct suite *suite);
void document_write_error(FILE *stream, const char *message);
