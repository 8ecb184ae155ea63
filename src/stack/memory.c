#include "stack/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

size_t memory_read(pid_t thread, uint64_t address, void *bytes, size_t size)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the other process's
    struct iovec here = {bytes, size}, there = {(void *)address, size};
    ssize_t got = process_vm_readv(thread, &here, 1, &there, 1, 0);
    /* Containers that filter the call still offer the slower file. */
    if (got < 0 && (errno == EPERM || errno == ENOSYS || errno == EACCES)) {
        char path[32];
        snprintf(path, sizeof(path), "/proc/%d/mem", thread);
        int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return 0;
        got = pread(fd, bytes, size, (off_t)address);
        close(fd);
    }
    return got > 0 ? (size_t)got : 0;
}
