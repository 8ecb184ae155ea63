/* Whole folders: listing, making, copying and removing them. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

/* The names in a folder, sorted by their bytes, without "." and "..". */
bool folder_list(struct strings *out, const char *path, struct arena *arena, struct error *err);

/* Visits path and everything under it that can be read, following no symbolic link. */
void folder_walk(const char *path,
                 void (*visit)(const char *path, const struct stat *status, void *context),
                 void *context);

/* Makes the folder and any missing parents. */
bool folder_make(const char *path, struct error *err);

/* Copies a file or a folder, by reflink where the filesystem can, keeping the files' modification
 * times and modes (less the umask). If from is a symbolic link, what it points to is copied; links
 * inside a folder stay links. Files that already exist at the destination are left as they are. */
bool folder_copy(const char *from, const char *to, struct error *err);

/* Empties a folder, read-only subfolders included, apart from the entry named keep (or NULL).
 * It follows no symbolic link and stays on the folder's filesystem. False if something remains. */
bool folder_empty(int folder_fd, const char *keep);
