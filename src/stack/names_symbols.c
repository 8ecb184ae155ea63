/* Names from ELF symbol tables. A symbol names only the bytes that it covers: the nearest one
 * before an address is, in a stripped file, some other function. */
#include "stack/names.h"

#include <string.h>
#include <sys/param.h>

/* Among aliases, the one that a programmer would have written: write, not __GI___libc_write. */
static uint64_t rank_of(const char *name, const GElf_Sym *symbol)
{
    uint64_t tightness = UINT32_MAX - MIN(symbol->st_size, UINT32_MAX - 1);
    uint64_t plainness = 15 - MIN(strspn(name, "_"), 15);
    uint64_t is_public = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
    return tightness << 32 | plainness << 24 | is_public << 16 |
           (0xffff - MIN(strcspn(name, "@"), 0xffff));
}

static void read_table(const struct wanted *wanted, Elf *elf, const char *section_name)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Scn *section = image_find_section(elf, section_name, &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        unsigned type = GELF_ST_TYPE(symbol.st_info);
        if (symbol.st_shndx == SHN_UNDEF ||
            (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE))
            continue;
        for (size_t at = wanted_find(wanted, symbol.st_value);
             at < wanted->count &&
             wanted->items[at]->address - symbol.st_value < MAX(symbol.st_size, type != STT_NOTYPE);
             at++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            struct naming *naming = wanted->items[at];
            if (name && *name && rank_of(name, &symbol) > naming->rank) {
                naming->rank = rank_of(name, &symbol);
                naming->function.name = name;
            }
        }
    }
}

static void name_stubs(const struct wanted *wanted, Elf *elf, const char *section_name)
{
    GElf_Shdr header;
    if (!image_find_section(elf, section_name, &header))
        return;
    for (size_t at = wanted_find(wanted, header.sh_addr);
         at < wanted->count && wanted->items[at]->address - header.sh_addr < header.sh_size; at++)
        wanted->items[at]->function.name = "[plt]";
}

void names_from_symbols(const struct wanted *wanted, struct image *image, struct arena *arena)
{
    read_table(wanted, image->elf, ".dynsym");
    read_table(wanted, image->elf, ".symtab");
    read_table(wanted, image->debug, ".symtab");
    name_stubs(wanted, image->elf, ".plt");
    name_stubs(wanted, image->elf, ".plt.sec");
    name_stubs(wanted, image->elf, ".plt.got");
    const char *last = NULL, *tidied = NULL;
    list_each (naming, wanted) {
        const char **name = &(*naming)->function.name;
        if (*name && *name != last)
            tidied = names_tidy(last = *name, arena);
        *name = *name ? tidied : NULL;
    }
}
