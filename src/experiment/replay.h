/* Files that say what to send: requests to replay, and the values of a key. */
#pragma once

#include "base/observer.h"
#include "load/script.h"

/* Each request is the model with what its line gives. Only paths are taken from the file: a request
 * never goes to a host that it names. */
bool replay_read(struct script *script, const struct request *model, const char *path,
                 struct observer *observer, struct arena *arena, struct error *err);

/* One value a line. */
bool replay_read_values(struct strings *out, const char *path, struct arena *arena,
                        struct error *err);

/* Adds the Content-Type that suits its body, unless it has one. */
void request_give_type(struct request *request, struct arena *arena);
