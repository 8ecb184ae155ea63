#include "stack/arch.h"

#if defined(__x86_64__)
#include <elf.h>
#include <string.h>

const uint16_t arch_elf_machine = EM_X86_64;

const uint8_t arch_argument_registers[6] = {5, 4, 1, 10, 8, 9};

/* ax bx cx dx si di bp sp ip, and r8 to r15 */
const uint64_t arch_perf_registers = 0xff01ff;

void arch_read_perf_registers(struct registers *out, const uint64_t *values)
{
    static const uint8_t numbers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < sizeof(numbers); i++)
        out->value[numbers[i]] = values[i];
    out->pc = out->value[REGISTER_RETURN];
    out->known = (1U << REGISTER_RETURN) - 1;
}

uint64_t arch_plain_address(uint64_t address)
{
    return address;
}

/* The length of an instruction from its opcode on, given its ModRM byte and the next. */
static size_t operand_length(uint8_t modrm, uint8_t sib)
{
    unsigned mode = modrm >> 6, base = modrm & 7;
    if (mode == 3)
        return 2;
    bool wide = mode == 2 || (mode == 0 && (base == 5 || (base == 4 && (sib & 7) == 5)));
    return 2U + (base == 4) + (wide ? 4 : mode);
}

enum call_kind arch_find_call(const uint8_t before[ARCH_CALL_BYTES], uint64_t address,
                              uint64_t *target)
{
    const uint8_t *end = before + ARCH_CALL_BYTES;
    if (end[-5] == 0xe8) {
        int32_t distance;
        memcpy(&distance, end - 4, sizeof(distance));
        *target = address + (uint64_t)(int64_t)distance;
        return CALL_DIRECT;
    }
    for (size_t length = 2; length <= 7; length++) {
        const uint8_t *call = end - length;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 &&
            operand_length(call[1], length > 2 ? call[2] : 0) == length)
            return CALL_INDIRECT;
    }
    return CALL_NONE;
}

/* Compilers mix other instructions into a prologue, so this looks for patterns and does not
 * decode. The unwinder checks the result against the stack. */
uint32_t arch_frame_size(const uint8_t prologue[ARCH_PROLOGUE_BYTES])
{
    const uint8_t *end = prologue + ARCH_PROLOGUE_BYTES - 7;
    const uint8_t *code = memmem(prologue, ARCH_PROLOGUE_BYTES, "\x48\x89\xe5", 3); /* rbp = rsp */
    uint32_t size = 0, amount;
    for (code = code ? code + 3 : end; code < end && *code != 0xe8; code++) {
        if (memcmp(code, "\x48\x83\xec", 3) == 0) /* sub rsp */
            return size + code[3];
        if (memcmp(code, "\x48\x83\xc4\x80", 4) == 0) /* add rsp, -128 */
            return size + 128;
        if (memcmp(code, "\x48\x81\xec", 3) == 0) {
            memcpy(&amount, code + 3, sizeof(amount));
            return size + amount;
        }
        if (code[0] == 0x53 || (code[0] == 0x41 && code[1] >= 0x54 && code[1] <= 0x57))
            size += 8; /* push of a register that the callee saves */
    }
    return size;
}

uint32_t arch_trampoline_size(const uint8_t after_call[ARCH_EPILOGUE_BYTES])
{
    bool releases = memcmp(after_call, "\x48\x83\xc4", 3) == 0 && after_call[3] < 0x80;
    return releases && after_call[4] == 0xc3 ? after_call[3] + 8U : 0; /* add rsp; ret */
}
#endif
