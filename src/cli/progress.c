#include "cli/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24
};

/* Drawing wakes the terminal, which competes with the command. So it is rare, and rarer still in
 * the middle of a run. */
static const double between_runs_s = 0.2, during_run_s = 1;

static void add_time(struct builder *line, double seconds)
{
    double whole = ceil(seconds);
    if (whole < 100)
        builder_format(line, "%.0f s", whole);
    else
        builder_format(line, "%.0f min", round(whole / 60));
}

static void describe(struct builder *line, const struct progress *progress, double since_s)
{
    builder_add(line, progress->activity);
    if (isnan(progress->remaining_s)) {
        if (since_s >= 1) {
            builder_add(line, ", ");
            add_time(line, floor(since_s));
        }
        return;
    }
    double elapsed_s = progress->elapsed_s + since_s;
    double remaining_s = fmax(0, progress->remaining_s - since_s);
    builder_add(line, " [");
    for (int i = 0; i < BAR_WIDTH; i++)
        builder_add_char(line,
                         (i + 0.5) * (elapsed_s + remaining_s) < BAR_WIDTH * elapsed_s ? '#' : '.');
    builder_format(line, "] %s, %s",
                   *progress->news ? progress->news
                                   : text_count(line->arena, progress->rounds, "run"),
                   progress->at_most ? "at most " : "");
    add_time(line, remaining_s);
    builder_add(line, " left");
}

void progress_bar_update(struct progress_bar *bar, const struct progress *progress)
{
    if (!bar->enabled)
        return;
    double now = clock_seconds();
    bool new_activity = progress && !text_equal(progress->activity, bar->last.activity);
    if (progress) {
        bar->last = *progress;
        bar->last_at = now;
    }
    if (!bar->last.activity ||
        (!new_activity && now - bar->drawn_at < (progress ? between_runs_s : during_run_s)))
        return;
    struct arena scratch = {0};
    struct builder line = {.arena = &scratch};
    describe(&line, &bar->last, now - bar->last_at);
    /* A line that wrapped could not be drawn over. */
    struct winsize size;
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    fprintf(stderr, "\r%.*s\033[K", width - 1, builder_string(&line));
    arena_release(&scratch);
    bar->drawn_at = now;
    bar->visible = true;
}

void progress_bar_clear(struct progress_bar *bar)
{
    if (bar->visible)
        fputs("\r\033[K", stderr);
    bar->visible = false;
}
