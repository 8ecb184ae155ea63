/* perfcase's end of a runner: hands it one job at a time and waits for the outcome. */
#pragma once

#include "base/error.h"
#include "runner/protocol.h"

#include <sys/types.h>

struct job {
    struct strings words;
    const char *directory;    /* NULL for the current one */
    struct strings variables; /* NAME=VALUE, on top of perfcase's environment */
    const char *input;        /* NULL for none */
    enum runner_output output;
    const char *output_path;
    const cpu_set_t *cpus; /* NULL for all */
    bool no_aslr;
    bool keeps_stdin; /* perfcase's own, where there is no input */
    bool marks;       /* it may write to RUNNER_MARK_FD, which also brings on a tick */
};

/* What is done while a job runs. */
struct vigil {
    double timeout_s; /* INFINITY for none */
    void *context;
    /* Called now and then, and at once after a signal. Returns the seconds until its next call, or
     * a negative number to stop the job. */
    double (*tick)(void *context);
    double first_tick_s;
};

struct job_outcome {
    enum {
        JOB_FINISHED,
        JOB_TIMED_OUT,
        JOB_STOPPED
    } end;
    struct runner_reply reply; /* when finished */
};

/* Start one as {.request.arena = arena}. The runner starts with the first job. */
struct launcher {
    bool keep_stdout_clean; /* inherited output goes to stderr */
    bool has_own_group;     /* so that it outlives a signal to perfcase's, and can clear up */
    pid_t runner;           /* 0 when there is none */
    int socket_fd, stdout_fd, stderr_fd;
    int mark_fd;                                      /* where marks arrive; it does not block */
    char errors[sizeof(((struct error *)0)->output)]; /* the end of a failed job's stderr */
    struct builder request;                           /* not yet sent */
    size_t queued; /* jobs that launcher_run has yet to be called for */
};

/* The path of a program that is installed with perfcase, wherever the two have been moved. */
const char *launcher_find_helper(const char *name, struct arena *arena, struct error *err);

bool launcher_start(struct launcher *launcher, struct error *err);

/* Lets a job start as soon as the one before it ends, which saves two wake-ups: a tenth of the time
 * of a very short command. launcher_run must then be called for each queued job in turn, without a
 * time-out. A job that fails or is slow empties the queue. False if the queue is full. */
bool launcher_queue(struct launcher *launcher, const struct job *job);

/* False only if the job could not be started. A job that times out or is stopped is ended, along
 * with all that this launcher's earlier jobs left running. */
bool launcher_run(struct launcher *launcher, const struct job *job, const struct vigil *vigil,
                  struct job_outcome *outcome, struct error *err);

/* Starts a job, and leaves it running. */
bool launcher_begin(struct launcher *launcher, const struct job *job, struct error *err);
/* Sets *has_ended, and with it the outcome, if that job has. It also takes the end of its stderr.
 * False if it could not be started. */
bool launcher_look(struct launcher *launcher, const struct job *job, bool *has_ended,
                   struct job_outcome *outcome, struct error *err);

/* What the last job printed under RUNNER_OUTPUT_CAPTURE. */
bool launcher_read_output(const struct launcher *launcher, struct text *out, struct arena *arena,
                          struct error *err);

/* Ends the runner and every process under it. The launcher can be used again. */
void launcher_close(struct launcher *launcher);
