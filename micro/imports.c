/* A call to another module goes through a slot that the dynamic linker fills in, and each slot has
 * a relocation that names its symbol. Slots are told by what they hold and not by the relocation's
 * type, so nothing here depends on the architecture. */
#include "micro/imports.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct job {
    const struct redirection *redirections;
    size_t count;
    bool complete;
};

struct module {
    const struct dl_phdr_info *info;
    uintptr_t tags[DT_JMPREL + 1];
};

static void *at(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

static const Elf64_Phdr *segment_holding(const struct dl_phdr_info *info, uintptr_t address)
{
    for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && address - (info->dlpi_addr + part->p_vaddr) < part->p_memsz)
            return part;
    return NULL;
}

static const Elf64_Phdr *segment_of_type(const struct dl_phdr_info *info, Elf64_Word type)
{
    for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == type)
            return part;
    return NULL;
}

/* Some dynamic linkers add the module's base to these in place, and some do not. */
static const void *table_of(const struct module *module, int tag)
{
    uintptr_t address = module->tags[tag], base = module->info->dlpi_addr;
    return at(address < base ? base + address : address);
}

static bool write_slot(const struct dl_phdr_info *info, uintptr_t slot, uintptr_t value)
{
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = slot & -size;
    const Elf64_Phdr *relro = segment_of_type(info, PT_GNU_RELRO);
    uintptr_t start = relro ? info->dlpi_addr + relro->p_vaddr : 0;
    /* The dynamic linker rounds both ends down when it makes this part read-only. */
    bool locked = relro && page >= (start & -size) && page < ((start + relro->p_memsz) & -size);
    if (locked && mprotect(at(page), size, PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n((uintptr_t *)at(slot), value, __ATOMIC_RELEASE);
    return !locked || mprotect(at(page), size, PROT_READ) == 0;
}

static void redirect_slot(struct job *job, const struct dl_phdr_info *info, uintptr_t slot,
                          const struct redirection *redirection, bool may_be_lazy)
{
    const Elf64_Phdr *segment = segment_holding(info, slot);
    if (!segment || !(segment->p_flags & PF_W) || slot % sizeof(uintptr_t)) {
        job->complete = false;
        return;
    }
    uintptr_t held = __atomic_load_n((uintptr_t *)at(slot), __ATOMIC_RELAXED);
    /* Until its first call, a lazy slot points back into its own module. */
    if (held == redirection->from || (may_be_lazy && segment_holding(info, held)))
        job->complete &= write_slot(info, slot, redirection->to);
}

static void redirect_table(struct job *job, const struct module *module, int table, int size)
{
    const Elf64_Rela *relocations = table_of(module, table);
    const Elf64_Sym *symbols = table_of(module, DT_SYMTAB);
    const char *names = table_of(module, DT_STRTAB);
    for (size_t i = 0; i < module->tags[size] / sizeof(*relocations); i++) {
        size_t symbol = ELF64_R_SYM(relocations[i].r_info);
        for (size_t k = 0; symbol && k < job->count; k++)
            if (strcmp(names + symbols[symbol].st_name, job->redirections[k].symbol) == 0)
                redirect_slot(job, module->info, module->info->dlpi_addr + relocations[i].r_offset,
                              &job->redirections[k], table == DT_JMPREL);
    }
}

static int redirect_module(struct dl_phdr_info *info, size_t size, void *job)
{
    (void)size;
    const Elf64_Phdr *dynamic = segment_of_type(info, PT_DYNAMIC);
    if (!dynamic)
        return 0;
    struct module module = {.info = info};
    for (const Elf64_Dyn *entry = at(info->dlpi_addr + dynamic->p_vaddr); entry->d_tag; entry++)
        if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL)
            module.tags[entry->d_tag] = entry->d_un.d_val;
    redirect_table(job, &module, DT_RELA, DT_RELASZ);
    if (module.tags[DT_PLTREL] == DT_RELA)
        redirect_table(job, &module, DT_JMPREL, DT_PLTRELSZ);
    return 0;
}

bool imports_redirect(const struct redirection *redirections, size_t count)
{
    struct job job = {redirections, count, true};
    dl_iterate_phdr(redirect_module, &job);
    return job.complete;
}

/* The executable comes first, and any answer but zero ends the walk. */
static int first_holds(struct dl_phdr_info *info, size_t size, void *address)
{
    (void)size;
    return segment_holding(info, (uintptr_t)address) ? 1 : -1;
}

bool imports_is_own(uintptr_t address)
{
    return dl_iterate_phdr(first_holds, at(address)) > 0;
}
