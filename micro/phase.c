#include "micro/phase.h"

#include <errno.h>
#include <limits.h>
#include <perfcase.h>
#include <stdlib.h>
#include <unistd.h>

int phase_descriptor(void)
{
    const char *text = secure_getenv("PERFCASE_MARK_FD");
    if (!text || *text < '0' || *text > '9')
        return -1;
    char *end;
    long descriptor = strtol(text, &end, 10);
    return *end || descriptor > INT_MAX ? -1 : (int)descriptor;
}

void perfcase_phase(const char *name)
{
    int saved_errno = errno, descriptor = phase_descriptor();
    if (descriptor >= 0 && name) {
        /* One short write, so that the marks of several threads cannot mix. */
        char line[256];
        size_t length = 0;
        for (; name[length] && length < sizeof(line) - 1; length++)
            line[length] = (char)(name[length] == '\n' ? ' ' : name[length]);
        line[length++] = '\n';
        while (write(descriptor, line, length) < 0 && errno == EINTR)
            continue;
    }
    errno = saved_errno;
}
