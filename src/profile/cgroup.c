#include "profile/cgroup.h"

#include "base/file.h"
#include "profile/proc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *read_in(const char *folder, const char *name, struct arena *arena)
{
    return file_read_small(arena, path_join(arena, folder, name));
}

/* "max", and version 1's -1, give NAN. */
static double read_limit(const char *folder, const char *name, struct arena *arena)
{
    double value = proc_field(read_in(folder, name, arena), "");
    return value > 0 && value < 0x1p62 ? value : NAN;
}

static void read_group(struct cgroup *cgroup, const char *folder, struct arena *arena)
{
    const char *both = read_in(folder, "cpu.max", arena);
    double cpus = both && strchr(both, ' ') ? proc_field(both, "") / strtod(strchr(both, ' '), NULL)
                                            : read_limit(folder, "cpu.cfs_quota_us", arena) /
                                                  read_limit(folder, "cpu.cfs_period_us", arena);
    if (cpus < cgroup->cpus) {
        cgroup->cpus = cpus;
        cgroup->stat_path = path_join(arena, folder, "cpu.stat");
    }
    /* Files that are cached and not in use are given up as soon as room is needed. */
    bool is_old = !both && read_in(folder, "memory.limit_in_bytes", arena);
    double limit = read_limit(folder, is_old ? "memory.limit_in_bytes" : "memory.max", arena);
    if (isnan(limit))
        return;
    double used = read_limit(folder, is_old ? "memory.usage_in_bytes" : "memory.current", arena);
    double cached = proc_field(read_in(folder, "memory.stat", arena),
                               is_old ? "total_inactive_file " : "inactive_file ");
    cgroup->memory_share = fmax(cgroup->memory_share, (used - fmax(0, cached)) / limit);
}

/* Each line is "ID:CONTROLLERS:PATH", where version 2 has no controllers. Inside a container the
 * path may be the host's, while the group itself is mounted at the top. */
struct cgroup cgroup_find(const char *root, pid_t process, struct arena *arena)
{
    struct cgroup cgroup = {INFINITY, NULL, NAN};
    const char *text =
        file_read_small(arena, text_format(arena, "%s/proc/%d/cgroup", root, process));
    struct strings lines = text_split(arena, text ? text : "", text ? strlen(text) : 0, '\n');
    list_each (line, &lines) {
        const char *list = strchr(*line, ':'), *path = list ? strchr(++list, ':') : NULL;
        if (!path)
            continue;
        struct strings controllers = text_split(arena, list, (size_t)(path - list), ',');
        if (controllers.count && !strings_contain(&controllers, "cpu") &&
            !strings_contain(&controllers, "memory"))
            continue;
        const char *top =
            text_format(arena, "%s/sys/fs/cgroup/%.*s", root, (int)(path - list), list);
        char *folder = text_format(arena, "%s%s/", top, path + 1);
        for (char *slash; (slash = strrchr(folder, '/')) && slash >= folder + strlen(top);) {
            *slash = '\0';
            read_group(&cgroup, folder, arena);
        }
    }
    return cgroup;
}
