/* What perfcase and its runner say to each other. Both ends come from one build. */
#pragma once

#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

/* Makes the runner end its descendants and exit. It sits out the usual signals, which are sent to
 * whole process groups, so that it is still there to run the cleanup. */
#define RUNNER_LEAVE_SIGNAL SIGUSR1

/* Descriptors that the runner is started with. */
enum {
    RUNNER_SOCKET_FD = 3,
    RUNNER_STDOUT_FD = 4, /* files in memory, which perfcase reads after a run */
    RUNNER_STDERR_FD = 5,
    RUNNER_MARK_FD = 6 /* a pipe to perfcase; one digit, as sh needs */
};

enum {
    RUNNER_MOST_BYTES = 1 << 20,
    RUNNER_MOST_WORDS = 1 << 16,
    RUNNER_MOST_QUEUED = 64
};

enum runner_output {
    RUNNER_OUTPUT_NULL,
    RUNNER_OUTPUT_PIPE, /* through a pipe, and then thrown away */
    RUNNER_OUTPUT_FILE,
    RUNNER_OUTPUT_CAPTURE,
    RUNNER_OUTPUT_LOG,    /* kept with its stderr */
    RUNNER_OUTPUT_INHERIT /* stderr as well */
};

/* Followed by NUL-terminated strings: the directory, the input path and the output path (each
 * empty for none), then the environment variables to set, then the command's words. */
struct runner_request {
    uint32_t string_bytes;
    uint32_t variable_count;
    enum runner_output output;
    uint32_t queue_place;    /* from 1 among requests that were sent together; 0 for one alone */
    bool keeps_stdin, marks; /* the command gets the runner's stdin; its RUNNER_MARK_FD */
    bool no_aslr;
    bool pinned;
    cpu_set_t cpus;
};

enum runner_step {
    RUNNER_RAN,
    RUNNER_DIRECTORY,
    RUNNER_INPUT,
    RUNNER_OUTPUT,
    RUNNER_PIN,
    RUNNER_ASLR,
    RUNNER_EXECUTE
};

struct runner_reply {
    enum runner_step failed_step; /* RUNNER_RAN if the command was started */
    int failed_errno;
    int status;      /* as from wait */
    bool ends_queue; /* the rest is dropped: this run failed, or the queue took too long */
    uint64_t wall_ns;
    struct rusage usage;
};
