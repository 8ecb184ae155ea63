/* Redirects the calls that the program and its libraries make through the dynamic linker. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct redirection {
    const char *symbol;
    uintptr_t from, to;
};

/* False if some call could not be redirected. The others have been. */
bool imports_redirect(const struct redirection *redirections, size_t count);

/* Whether an address lies in the executable itself, whose calls to it are then direct. */
bool imports_is_own(uintptr_t address);
