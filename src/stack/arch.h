/* What unwinding needs to know about the processor. Registers go by their DWARF numbers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)
enum {
    REGISTER_SPARE = 3, /* the dynamic linker's resolver keeps its frame in rbx */
    REGISTER_FP = 6,
    REGISTER_SP = 7,
    REGISTER_RETURN = 16,
    REGISTERS = 17
};
#elif defined(__aarch64__)
enum {
    REGISTER_SPARE = 19,
    REGISTER_FP = 29,
    REGISTER_RETURN = 30,
    REGISTER_SP = 31,
    REGISTERS = 32
};
#else
#error "perfcase unwinds x86-64 and AArch64 only"
#endif

struct registers {
    uint64_t pc;
    uint64_t value[REGISTERS];
    uint32_t known; /* a bit for each value */
};

static inline void registers_set(struct registers *registers, unsigned number, uint64_t value)
{
    registers->value[number] = value;
    registers->known |= 1U << number;
}

extern const uint16_t arch_elf_machine;

/* The registers to ask perf for, and how to read its answer. */
extern const uint64_t arch_perf_registers;
void arch_read_perf_registers(struct registers *out, const uint64_t *values);

/* Those that hold the arguments of a system call. vfork keeps its return address in one. */
extern const uint8_t arch_argument_registers[6];

/* A return address without the signature that some processors keep in its top bits. */
uint64_t arch_plain_address(uint64_t address);

enum {
    ARCH_CALL_BYTES = 8,
    ARCH_PROLOGUE_BYTES = 96,
    ARCH_EPILOGUE_BYTES = 8
};

enum call_kind {
    CALL_NONE,
    CALL_INDIRECT,
    CALL_DIRECT
};

/* Whether a call ends at address, going by the bytes just before. A direct one sets *target. */
enum call_kind arch_find_call(const uint8_t before[ARCH_CALL_BYTES], uint64_t address,
                              uint64_t *target);

/* How far above the stack pointer a function keeps its frame pointer, going by its first bytes. */
uint32_t arch_frame_size(const uint8_t prologue[ARCH_PROLOGUE_BYTES]);

/* For generated code that does nothing after a call but return, as Python's trampolines do: how
 * far above the stack pointer its own return address ends. 0 for any other code. */
uint32_t arch_trampoline_size(const uint8_t after_call[ARCH_EPILOGUE_BYTES]);
