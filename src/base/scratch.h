/* Folders that perfcase owns and may delete.
 *
 * Each holds a marker file, locked for as long as the process that made it lives. Only marked
 * folders are ever removed, and a marked folder whose lock is free was left by a crash. */
#pragma once

#include "base/error.h"

struct scratch {
    const char *path; /* NULL when there is none */
    int marker_fd;
};

/* Makes a new private folder under parent. */
bool scratch_open(struct scratch *scratch, const char *parent, struct arena *arena,
                  struct error *err);
/* Removes it. False if something could not be removed. */
bool scratch_close(struct scratch *scratch);
/* Moves it to path, where it outlives the process until scratch_remove is called on it. */
bool scratch_keep(struct scratch *scratch, const char *path, struct error *err);

/* Removes a folder if it is marked, ours, and not in use. */
bool scratch_remove(const char *path);
/* Removes what crashes left under parent. */
void scratch_sweep(const char *parent);
