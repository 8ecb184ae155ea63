/* Only direct children are ever signalled. A child's id cannot be reused until we reap it, so no
 * signal can go astray; and as each one dies, its own children become ours for the next pass. */
#include "runner/reaper.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSE_NS = 5 * 1000 * 1000,
    GRACE_PASSES = 60,
    MOST_PASSES = 1000, /* a process stuck in the kernel must not hold perfcase for ever */
    MOST_ASKED = 256
};

static pid_t parse_id(const char *digits)
{
    pid_t id = 0;
    for (; *digits >= '0' && *digits <= '9'; digits++)
        id = 10 * id + (*digits - '0');
    return id;
}

static bool is_our_child(int proc_fd, const char *name)
{
    char path[32], line[256];
    if (!parse_id(name) || strlen(name) > 10)
        return false;
    memcpy(stpcpy(path, name), "/stat", sizeof("/stat"));
    int fd = openat(proc_fd, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, line, sizeof(line) - 1);
    close(fd);
    line[length > 0 ? length : 0] = '\0';
    /* "id (name) S parent ...", where the name may hold anything. */
    const char *name_end = strrchr(line, ')');
    return name_end && strlen(name_end) > 4 && parse_id(name_end + 4) == getpid();
}

/* Many programs take a second SIGTERM as an order to skip their own cleanup. */
static int choose_signal(pid_t child, bool polite)
{
    static pid_t asked[MOST_ASKED];
    if (!polite)
        return SIGKILL;
    if (asked[child % MOST_ASKED] == child)
        return 0;
    asked[child % MOST_ASKED] = child;
    return SIGTERM;
}

/* False if there was no child that we may signal. */
static bool signal_children(bool polite)
{
    int proc_fd = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (proc_fd < 0)
        return false;
    _Alignas(struct dirent64) char entries[4096];
    bool reached = false;
    for (ssize_t length; (length = getdents64(proc_fd, entries, sizeof(entries))) > 0;) {
        for (ssize_t offset = 0; offset < length;) {
            const struct dirent64 *entry = (const void *)(entries + offset);
            pid_t id = parse_id(entry->d_name);
            if (is_our_child(proc_fd, entry->d_name))
                reached |= kill(id, choose_signal(id, polite)) == 0;
            offset += entry->d_reclen;
        }
    }
    close(proc_fd);
    return reached;
}

void reaper_end_descendants(void)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        pid_t reaped;
        while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
            continue;
        bool polite = pass < GRACE_PASSES;
        if (reaped < 0 || (!signal_children(polite) && !polite))
            return;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
}
