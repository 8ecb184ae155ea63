#include "run/split_probe.h"

#include "base/clock.h"
#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double mean_interval_s = 1e-3;

static const char *read_proc(struct arena *arena, pid_t id, const char *name)
{
    return file_read_small(arena, text_format(arena, "/proc/%d/task/%d/%s", id, id, name));
}

/* /proc/loadavg ends with the id of the newest thread on the machine. */
static pid_t read_newest_id(struct arena *arena)
{
    const char *line = file_read_small(arena, "/proc/loadavg");
    const char *last = line ? strrchr(line, ' ') : NULL;
    return last ? (pid_t)strtol(last, NULL, 10) : 0;
}

static pid_t status_id(const char *status, const char *label)
{
    const char *line = strstr(status, label);
    return line ? (pid_t)strtol(line + strlen(label), NULL, 10) : 0;
}

static bool is_watched(const struct split_probe *probe, pid_t id)
{
    list_each (thread, &probe->threads)
        if (thread->id == id)
            return true;
    return false;
}

/* Ids are given out in rising order, so new threads are found without listing all of /proc, and a
 * parent before its children. Orphans pass to the root, which is a subreaper. */
static void find_new_threads(struct split_probe *probe, struct arena *scratch)
{
    pid_t newest = read_newest_id(scratch);
    for (pid_t id = newest < probe->newest_id ? 1 : probe->newest_id + 1; id <= newest; id++) {
        const char *status = read_proc(scratch, id, "status");
        if (!status || is_watched(probe, id))
            continue;
        pid_t parent = status_id(status, "\nPPid:");
        if (parent == probe->root || is_watched(probe, parent))
            list_push(probe->arena, &probe->threads)->id = id;
    }
    probe->newest_id = newest;
}

/* False once the thread is gone. */
static bool look_at(struct split_probe *probe, struct probed_thread *thread, size_t *ready,
                    struct arena *scratch)
{
    const char *status = read_proc(scratch, thread->id, "stat");
    const char *name_end = status ? strrchr(status, ')') : NULL;
    if (!name_end)
        return false;
    *ready += text_starts_with(name_end, ") R");
    const char *times = read_proc(scratch, thread->id, "schedstat");
    const char *second_field = times ? strchr(times, ' ') : NULL;
    if (second_field) {
        double waited_s = strtod(second_field, NULL) / 1e9;
        probe->waited_s += waited_s - thread->waited_s;
        thread->waited_s = waited_s;
    }
    return true;
}

/* The schedule is jittered, and runs on from one run into the next, so it cannot fall in step
 * with the command. */
static double schedule_look(struct split_probe *probe, double interval_s)
{
    double now = clock_seconds();
    if (probe->next_look <= now)
        probe->next_look = now - interval_s * log1p(-random_unit(&probe->jitter));
    return probe->next_look - now;
}

double split_probe_begin(struct split_probe *probe, pid_t root)
{
    struct arena scratch = {0};
    probe->root = root;
    probe->newest_id = read_newest_id(&scratch);
    probe->threads.count = 0;
    arena_release(&scratch);
    return schedule_look(probe, mean_interval_s);
}

double split_probe_look(struct split_probe *probe)
{
    struct arena scratch = {0};
    double start = clock_seconds();
    find_new_threads(probe, &scratch);
    size_t ready = 0, alive = 0;
    list_each (thread, &probe->threads)
        if (look_at(probe, thread, &ready, &scratch))
            probe->threads.items[alive++] = *thread;
    probe->threads.count = alive;
    arena_release(&scratch);
    if (alive) {
        probe->looks++;
        probe->busy_looks += ready > 0;
        probe->ready_threads += ready;
    }
    /* With many threads a look is slow, and is taken less often: a fifth of a CPU at the most. */
    return schedule_look(probe, fmax(mean_interval_s, fmin(4 * (clock_seconds() - start), 0.1)));
}

void split_probe_end(struct split_probe *probe, double wall_s, double cpu_s)
{
    probe->wall_s += wall_s;
    probe->cpu_s += cpu_s;
}

struct split split_probe_result(const struct split_probe *probe)
{
    double cores = probe->cpu_s / probe->wall_s;
    double ready = cores + probe->waited_s / probe->wall_s; /* threads, on average */
    double overlap = 1;
    if (probe->busy_looks) {
        double seen = (double)probe->ready_threads / (double)probe->looks;
        overlap = (double)probe->ready_threads / (double)probe->busy_looks;
        /* The waits of threads too short-lived to be read show only in the looks. Believe those
         * where they exceed the exact figures by more than their own sampling error. */
        if (seen - ready > overlap / sqrt((double)probe->looks))
            ready = seen;
    }
    double busy = fmin(1, ready / overlap);
    double cpu = ready > 0 ? busy * cores / ready : 0;
    return (struct split){.cpu = cpu, .runnable = busy - cpu, .blocked = 1 - busy, .cores = cores};
}
