#include "stack/arch.h"

#if defined(__aarch64__)
#include <elf.h>
#include <string.h>

const uint16_t arch_elf_machine = EM_AARCH64;

const uint8_t arch_argument_registers[6] = {0, 1, 2, 3, 4, 5};

/* x0 to x30, sp, pc */
const uint64_t arch_perf_registers = 0x1ffffffff;

void arch_read_perf_registers(struct registers *out, const uint64_t *values)
{
    memcpy(out->value, values, sizeof(out->value));
    out->pc = values[REGISTERS];
    out->known = UINT32_MAX;
}

uint64_t arch_plain_address(uint64_t address)
{
    return address & 0xffffffffffff;
}

static uint32_t instruction_at(const uint8_t *bytes)
{
    uint32_t instruction;
    memcpy(&instruction, bytes, sizeof(instruction));
    return instruction;
}

enum call_kind arch_find_call(const uint8_t before[ARCH_CALL_BYTES], uint64_t address,
                              uint64_t *target)
{
    uint32_t call = instruction_at(before + ARCH_CALL_BYTES - 4);
    if (call >> 26 == 0x25) { /* bl */
        *target = address - 4 + (uint64_t)(int64_t)((int32_t)(call << 6) >> 4);
        return CALL_DIRECT;
    }
    return (call & 0xfefff000) == 0xd63f0000 ? CALL_INDIRECT : CALL_NONE; /* blr, blraa */
}

uint32_t arch_frame_size(const uint8_t prologue[ARCH_PROLOGUE_BYTES])
{
    for (size_t at = 0; at < ARCH_PROLOGUE_BYTES; at += 4) {
        uint32_t instruction = instruction_at(prologue + at);
        if ((instruction & 0xffc003ff) == 0x910003fd) /* add x29, sp, #size */
            return instruction >> 10 & 0xfff;
    }
    return 0;
}

/* Python's trampolines keep a frame pointer here. */
uint32_t arch_trampoline_size(const uint8_t after_call[ARCH_EPILOGUE_BYTES])
{
    (void)after_call;
    return 0;
}
#endif
