#include "run/counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct counter hardware_counters[HARDWARE_COUNTERS] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
};

const struct counter clock_counter = {"cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK};

int counter_open(const struct counter *counter, pid_t parent)
{
    struct perf_event_attr attributes = {
        .size = sizeof(attributes),
        .type = counter->type,
        .config = counter->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, parent, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

double counter_finish(int fd)
{
    struct {
        uint64_t count, enabled_ns, running_ns;
    } reading;
    if (fd < 0)
        return NAN;
    ssize_t got = read(fd, &reading, sizeof(reading));
    close(fd);
    if (got != sizeof(reading) || !reading.running_ns)
        return NAN;
    return round((double)reading.count * ((double)reading.enabled_ns / (double)reading.running_ns));
}

const char *counter_obstacle(const struct counter *counter)
{
    int fd = counter_open(counter, 0);
    if (fd >= 0) {
        close(fd);
        return NULL;
    }
    if (errno == EACCES || errno == EPERM)
        return "access to perf events is denied";
    return errno == ENOSYS ? "this kernel offers no perf events"
                           : "this machine does not expose them";
}
