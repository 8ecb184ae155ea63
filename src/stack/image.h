/* An ELF file, with its separate debug file.
 *
 * It is read and never mapped, so one that is cut short while in use cannot crash perfcase. Any
 * part that is missing or corrupt is simply absent. Addresses are the file's own. */
#pragma once

#include "base/text.h"

#include <elfutils/libdw.h>
#include <gelf.h>

struct image {
    int fd, debug_fd; /* -1 for none */
    Elf *elf, *debug;
    LIST(GElf_Phdr) segments;
    uint64_t entry;
    bool is_native;  /* for this processor */
    bool is_dynamic; /* it names a dynamic linker */
    bool has_dwarf;

    Dwarf_CFI *unwind_tables;
    Elf *sectionless; /* a copy that the tables come from, where the section headers are damaged */
    Dwarf *dwarf;     /* opened at need */
    bool tried_dwarf;
    const int32_t *index; /* .eh_frame_hdr: pairs, each with a function's start first */
    size_t index_count;
    uint64_t index_address;
};

/* Takes over the descriptor. NULL if it is no ELF file. path is where to look for debug files. */
struct image *image_open(int fd, const char *path, struct arena *arena);
/* The kernel's code in every process, which is the same as in this one. */
struct image *image_open_vdso(struct arena *arena);
void image_close(struct image *image);

bool image_address_of(const struct image *image, uint64_t file_offset, uint64_t *address);
bool image_read(const struct image *image, uint64_t address, void *bytes, size_t size);
/* header may be NULL. */
Elf_Scn *image_find_section(Elf *elf, const char *name, GElf_Shdr *header);
Dwarf *image_dwarf(struct image *image);

/* How to leave the frame at address, for the caller to free; or NULL. *function becomes the start
 * of the function around it, or the address itself if that is unknown. */
Dwarf_Frame *image_find_frame(struct image *image, uint64_t address, uint64_t *function);
