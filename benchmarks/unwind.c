/* The time of a warm unwind, beside elfutils' own unwinder, on the same copies of this program's
 * stack. Each copy takes another way through a few functions, so that no branch is learnt by heart.
 */
#include "base/clock.h"
#include "stack/tree.h"
#include "stats/random.h"

#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    COPIES = 256,
    NESTING = 12, /* of two frames each */
    ROUNDS = 15
};

static struct arena arena;
static struct stack_copy copies[COPIES];
static struct random choices = {1};
static void descend(struct stack_copy *copy, int depth);

#define STEP(name, words)                                                                          \
    __attribute__((noinline)) static void name(struct stack_copy *copy, int depth)                 \
    {                                                                                              \
        volatile int locals[words] = {depth};                                                      \
        descend(copy, locals[0] - 1);                                                              \
        locals[0] = 0;                                                                             \
    }
STEP(small, 2)
STEP(medium, 20)
STEP(large, 100)

__attribute__((noinline)) static void descend(struct stack_copy *copy, int depth)
{
    static void (*const steps[])(struct stack_copy *, int) = {small, medium, large};
    static ucontext_t context;
    if (depth) {
        steps[random_below(&choices, COUNT_OF(steps))](copy, depth);
        __asm__ volatile("");
        return;
    }
    getcontext(&context);
#if defined(__x86_64__)
    copy->registers.pc = (uint64_t)context.uc_mcontext.gregs[REG_RIP];
    registers_set(&copy->registers, REGISTER_SP, (uint64_t)context.uc_mcontext.gregs[REG_RSP]);
    registers_set(&copy->registers, REGISTER_FP, (uint64_t)context.uc_mcontext.gregs[REG_RBP]);
#else
    copy->registers.pc = context.uc_mcontext.pc;
    registers_set(&copy->registers, REGISTER_SP, context.uc_mcontext.sp);
    registers_set(&copy->registers, REGISTER_FP, context.uc_mcontext.regs[REGISTER_FP]);
#endif
    uint64_t sp = copy->registers.value[REGISTER_SP];
    copy->size = getauxval(AT_RANDOM) - sp;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address comes from a register
    copy->bytes = (uint8_t *)text_copy(&arena, (const char *)sp, copy->size);
}

static const struct stack_copy *in_hand;

static pid_t next_thread(Dwfl *session, void *unused, void **thread)
{
    (void)session, (void)unused;
    bool is_first = !*thread;
    *thread = &in_hand;
    return is_first ? getpid() : 0;
}

static bool read_word(Dwfl *session, Dwarf_Addr address, Dwarf_Word *word, void *unused)
{
    (void)session, (void)unused;
    uint64_t offset = address - in_hand->registers.value[REGISTER_SP];
    return offset < in_hand->size - sizeof(*word) &&
           memcpy(word, in_hand->bytes + offset, sizeof(*word));
}

static bool set_registers(Dwfl_Thread *thread, void *unused)
{
    (void)unused;
    dwfl_thread_state_register_pc(thread, in_hand->registers.pc);
    return dwfl_thread_state_registers(thread, 0, REGISTERS, in_hand->registers.value);
}

static int count_frame(Dwfl_Frame *frame, void *count)
{
    (void)frame;
    ++*(size_t *)count;
    return DWARF_CB_OK;
}

static Dwfl *open_peer(void)
{
    static const Dwfl_Callbacks finders = {.find_elf = dwfl_linux_proc_find_elf,
                                           .find_debuginfo = dwfl_build_id_find_debuginfo};
    static const Dwfl_Thread_Callbacks readers = {.next_thread = next_thread,
                                                  .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    Dwfl *session = dwfl_begin(&finders);
    return session && dwfl_linux_proc_report(session, getpid()) == 0 &&
                   dwfl_report_end(session, NULL, NULL) == 0 &&
                   dwfl_attach_state(session, NULL, getpid(), &readers, NULL)
               ? session
               : NULL;
}

int main(void)
{
    static struct trace trace;
    struct spaces spaces;
    for (size_t i = 0; i < COPIES; i++)
        descend(&copies[i], NESTING);
    spaces_open(&spaces, &arena);
    struct space *space = spaces_find(&spaces, getpid());
    space_read_mappings(&spaces, space, getpid());
    Dwfl *peer = open_peer();
    double ours_s = 1, theirs_s = 1;
    size_t our_frames = 0, their_frames = 0;
    for (int round = 0; peer && round < ROUNDS; round++) {
        double start = clock_seconds();
        for (size_t i = 0; i < COPIES; i++) {
            trace.count = 0;
            unwind(&trace, &spaces, space, &copies[i]);
            our_frames += trace.count;
        }
        double middle = clock_seconds();
        for (in_hand = copies; in_hand < copies + COPIES; in_hand++)
            dwfl_getthread_frames(peer, getpid(), count_frame, &their_frames);
        double end = clock_seconds();
        ours_s = middle - start < ours_s ? middle - start : ours_s;
        theirs_s = end - middle < theirs_s ? end - middle : theirs_s;
    }
    if (!our_frames || our_frames != their_frames) {
        fprintf(stderr, "The unwinders disagree: %zu frames against %zu.\n", our_frames,
                their_frames);
        return 1;
    }
    printf("| A warm unwind | libdwfl | perfcase | Ratio |\n|---|---|---|---|\n"
           "| %zu frames | %.1f µs | %.2f µs | %.3fx |\n\n",
           our_frames / ROUNDS / COPIES, 1e6 * theirs_s / COPIES, 1e6 * ours_s / COPIES,
           ours_s / theirs_s);
    return 0;
}
