/* Whose code a frame is. */
#pragma once

#include "model/profile.h"

enum owner {
    OWNER_SYSTEM, /* the kernel, the C library and the like: what any program waits or allocates in
                   */
    OWNER_INFRASTRUCTURE,
    OWNER_USER
};

/* One for each frame. A pattern is matched, as by a shell, against the function, its module and its
 * source file. Without patterns, the user's code is whatever was not installed. */
enum owner *ownership_find(const struct profile *profile, struct arena *arena);
