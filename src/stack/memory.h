#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Copies from another process, which is not stopped, as far as its memory is mapped. Returns the
 * number of bytes. */
size_t memory_read(pid_t thread, uint64_t address, void *bytes, size_t size);
