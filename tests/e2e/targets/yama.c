/* Preloaded into perfcase, it refuses what Yama refuses: reading another's system call. Yama itself
 * is a setting of the host, which the tests leave alone. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
    char path[32], link[128] = {0};
    snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
    if (readlink(path, link, sizeof(link) - 1) > 0 && strstr(link, "/syscall")) {
        errno = EPERM;
        return -1;
    }
    return syscall(SYS_pread64, fd, buf, nbytes, offset);
}
