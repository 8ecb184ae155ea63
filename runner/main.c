/* The runner: starts one command at a time for perfcase, and times it.
 *
 * It is a separate, tiny program because a child's peak memory starts at the size of its parent.
 * It is also a subreaper: whatever a command leaves running stays its descendant, and is ended
 * when perfcase hangs up, asks, or dies.
 *
 * Commands stay in perfcase's process group, so Ctrl-Z reaches them and sudo can prompt. */
#include "runner/protocol.h"
#include "runner/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct command {
    const char *directory, *input, *output;
    char **environment, **words;
};

struct streams {
    int fds[3];   /* the command's; -1 to inherit */
    int drain_fd; /* the other end of its stdout, or -1 */
    bool marks;
};

/* perfcase expects a queue to take less. Past this, it must get the chance to stop. */
static const uint64_t longest_queue_ns = 50000000;

static int null_fd, home_fd;

static void leave(int signal_number)
{
    (void)signal_number;
    reaper_end_descendants();
    _exit(0);
}

static void ignore(int signal_number)
{
    (void)signal_number;
}

/* A handler that does nothing, unlike SIG_IGN, is not passed on to commands. */
static void handle(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, old;
    sigfillset(&action.sa_mask);
    if (handler == leave ||
        (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN))
        sigaction(signal_number, &action, NULL);
}

static bool is_overridden(const char *variable, char **overrides, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(variable, overrides[i], strcspn(overrides[i], "=") + 1) == 0)
            return true;
    return false;
}

static bool unpack(struct command *command, const struct runner_request *request, char *strings)
{
    /* Pages that are never touched take no memory. The first word's slot is spare, for "sh". */
    static char *variables[RUNNER_MOST_WORDS], *words[RUNNER_MOST_WORDS + 2];
    char *cursor = strings, *end = strings + request->string_bytes;
    const char **paths[] = {&command->directory, &command->input, &command->output};
    for (size_t i = 0; i < 3; i++, cursor += strlen(cursor) + 1)
        *paths[i] = cursor;

    size_t count = 0;
    for (; count < request->variable_count; cursor += strlen(cursor) + 1)
        variables[count++] = cursor;
    for (char **variable = environ; *variable && count < RUNNER_MOST_WORDS - 1; variable++)
        if (!is_overridden(*variable, variables, request->variable_count))
            variables[count++] = *variable;
    variables[count] = NULL;

    for (count = 1; cursor < end && count <= RUNNER_MOST_WORDS; cursor += strlen(cursor) + 1)
        words[count++] = cursor;
    words[count] = NULL;
    command->environment = variables;
    command->words = words + 1;
    return count > 1;
}

/* Done here and not by execvp, to keep the search out of the measured time. */
static char *find_program(char *name)
{
    static char found[PATH_MAX];
    if (strchr(name, '/'))
        return name;
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/local/bin:/usr/bin:/bin";; folder++) {
        size_t length = strcspn(folder, ":");
        struct stat status;
        if (length + strlen(name) + 3 <= sizeof(found)) {
            char *end = length ? mempcpy(found, folder, length) : stpcpy(found, ".");
            stpcpy(stpcpy(end, "/"), name);
            if (stat(found, &status) == 0 && S_ISREG(status.st_mode) && access(found, X_OK) == 0)
                return found;
        }
        folder += length;
        if (!*folder)
            break;
    }
    errno = ENOENT;
    return NULL;
}

/* The runner takes on the command's CPUs and address layout, and the command inherits them. Set
 * after the fork instead, the move to another CPU would be timed. */
static enum runner_step adopt_settings(const struct runner_request *request)
{
    static bool pinned, no_aslr;
    static cpu_set_t all_cpus;
    if (request->pinned || pinned) {
        if (!pinned && sched_getaffinity(0, sizeof(all_cpus), &all_cpus) != 0)
            return RUNNER_PIN;
        if (sched_setaffinity(0, sizeof(all_cpus), request->pinned ? &request->cpus : &all_cpus))
            return RUNNER_PIN;
        pinned = request->pinned;
    }
    if (request->no_aslr != no_aslr) {
        static unsigned long usual;
        if (!no_aslr)
            usual = (unsigned long)personality(0xffffffff);
        if (personality(request->no_aslr ? usual | ADDR_NO_RANDOMIZE : usual) < 0)
            return RUNNER_ASLR;
        no_aslr = request->no_aslr;
    }
    return RUNNER_RAN;
}

static bool empty_capture(int fd)
{
    return lseek(fd, 0, SEEK_END) == 0 || ftruncate(fd, 0) == 0;
}

static enum runner_step open_streams(struct streams *streams, const struct command *command,
                                     enum runner_output output)
{
    int ends[2];
    if (!empty_capture(RUNNER_STDERR_FD) ||
        (output == RUNNER_OUTPUT_CAPTURE && !empty_capture(RUNNER_STDOUT_FD)))
        return RUNNER_OUTPUT;
    if (*command->input && (streams->fds[0] = open(command->input, O_RDONLY | O_CLOEXEC)) < 0)
        return RUNNER_INPUT;
    switch (output) {
    case RUNNER_OUTPUT_NULL:
        break;
    case RUNNER_OUTPUT_PIPE:
        if (pipe2(ends, O_CLOEXEC) != 0)
            return RUNNER_OUTPUT;
        streams->drain_fd = ends[0];
        streams->fds[1] = ends[1];
        break;
    case RUNNER_OUTPUT_FILE:
        streams->fds[1] = open(command->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        return streams->fds[1] < 0 ? RUNNER_OUTPUT : RUNNER_RAN;
    case RUNNER_OUTPUT_CAPTURE:
        streams->fds[1] = RUNNER_STDOUT_FD;
        break;
    case RUNNER_OUTPUT_LOG:
        streams->fds[1] = RUNNER_STDERR_FD;
        break;
    case RUNNER_OUTPUT_INHERIT:
        streams->fds[1] = streams->fds[2] = -1;
        break;
    }
    return RUNNER_RAN;
}

static void close_if_opened(int *fd)
{
    if (*fd > RUNNER_MARK_FD && *fd != null_fd)
        close(*fd);
    *fd = -1;
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Returns the child's id, or -1 with errno. The child of vfork borrows our memory until it
 * executes, which is how it can hand back its errno. */
static pid_t start(char *program, const struct command *command, const struct streams *streams)
{
    static volatile int failure;
    failure = 0;
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        for (int fd = 0; fd < 3; fd++)
            if (streams->fds[fd] >= 0)
                dup2(streams->fds[fd], fd);
        if (streams->marks)
            fcntl(RUNNER_MARK_FD, F_SETFD, 0);
        execve(program, command->words, command->environment);
        if (errno == ENOEXEC) { /* a script without "#!", which a shell would run */
            command->words[0] = program;
            command->words[-1] = "sh";
            execve("/bin/sh", command->words - 1, command->environment);
        }
        failure = errno;
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0 || !failure)
        return child;
    waitpid(child, NULL, 0);
    errno = failure;
    return -1;
}

static enum runner_step run(struct runner_reply *reply, const struct command *command,
                            struct streams *streams)
{
    char *program = find_program(command->words[0]);
    uint64_t start_ns = now_ns();
    pid_t child = program ? start(program, command, streams) : -1;
    if (child < 0)
        return RUNNER_EXECUTE;
    if (streams->drain_fd >= 0) {
        close_if_opened(&streams->fds[1]);
        while (splice(streams->drain_fd, NULL, null_fd, NULL, 1 << 16, 0) > 0)
            continue;
    }
    /* Waiting for any child also reaps the orphans of earlier runs. */
    for (pid_t ended = 0; ended != child;) {
        ended = wait4(-1, &reply->status, 0, &reply->usage);
        if (ended < 0 && errno != EINTR)
            return RUNNER_EXECUTE;
    }
    reply->wall_ns = now_ns() - start_ns;
    return RUNNER_RAN;
}

static struct runner_reply serve(const struct runner_request *request,
                                 const struct command *command)
{
    struct runner_reply reply = {0};
    struct streams streams = {
        {request->keeps_stdin ? -1 : null_fd, null_fd, RUNNER_STDERR_FD}, -1, request->marks};
    enum runner_step step = adopt_settings(request);
    if (step == RUNNER_RAN && *command->directory && chdir(command->directory) != 0)
        step = RUNNER_DIRECTORY;
    if (step == RUNNER_RAN)
        step = open_streams(&streams, command, request->output);
    if (step == RUNNER_RAN)
        step = run(&reply, command, &streams);
    reply.failed_step = step;
    reply.failed_errno = errno;
    close_if_opened(&streams.fds[0]);
    close_if_opened(&streams.fds[1]);
    close_if_opened(&streams.drain_fd);
    if (*command->directory && home_fd >= 0 && fchdir(home_fd) != 0)
        leave(0);
    return reply;
}

static bool receive(void *buffer, size_t size)
{
    for (size_t got = 0; got < size;) {
        ssize_t more = read(RUNNER_SOCKET_FD, (char *)buffer + got, size - got);
        if (more <= 0)
            return false;
        got += (size_t)more;
    }
    return true;
}

static bool request_is_waiting(void)
{
    char byte;
    return recv(RUNNER_SOCKET_FD, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 1;
}

/* Replies to queued requests are held back and sent together, so perfcase sleeps through them all.
 * The first reply is a greeting. perfcase waits for it, and so cannot have died unnoticed. */
static void converse(void)
{
    static char strings[RUNNER_MOST_BYTES];
    static struct runner_reply replies[RUNNER_MOST_QUEUED];
    struct runner_request request = {0};
    struct command command;
    bool dropping = false;
    uint64_t queue_ns = 0;
    for (size_t held = 1;;) {
        if (dropping || !request.queue_place || held == RUNNER_MOST_QUEUED ||
            !request_is_waiting()) {
            if (held && send(RUNNER_SOCKET_FD, replies, held * sizeof(*replies), MSG_NOSIGNAL) < 0)
                return;
            held = 0;
        }
        if (!receive(&request, sizeof(request)) || request.string_bytes > sizeof(strings) ||
            !receive(strings, request.string_bytes) || !unpack(&command, &request, strings))
            return;
        if (dropping && request.queue_place > 1)
            continue;
        struct runner_reply *reply = &replies[held++];
        *reply = serve(&request, &command);
        queue_ns = reply->wall_ns + (request.queue_place > 1 ? queue_ns : 0);
        dropping = reply->ends_queue =
            request.queue_place &&
            (reply->failed_step != RUNNER_RAN || reply->status || queue_ns > longest_queue_ns);
    }
}

int main(void)
{
    for (int fd = RUNNER_SOCKET_FD; fd <= RUNNER_MARK_FD; fd++) {
        static const char notice[] = "This program is started by perfcase, and not by hand.\n";
        if (fcntl(fd, F_SETFD, FD_CLOEXEC) != 0)
            return write(STDERR_FILENO, notice, sizeof(notice) - 1) < 0 ? 1 : 2;
    }
    null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    home_fd = open(".", O_PATH | O_CLOEXEC);
    handle(RUNNER_LEAVE_SIGNAL, leave);
    handle(SIGTERM, ignore);
    handle(SIGINT, ignore);
    handle(SIGQUIT, ignore);
    handle(SIGHUP, ignore);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, RUNNER_LEAVE_SIGNAL);

    converse();
    leave(0);
}
