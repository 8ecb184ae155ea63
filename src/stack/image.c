#include "stack/image.h"

#include "base/file.h"
#include "stack/arch.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

enum {
    MOST_COPIED_BYTES = 256 << 20
};

Elf_Scn *image_find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;
    GElf_Shdr own;
    header = header ? header : &own;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            text_equal(elf_strptr(elf, names, header->sh_name), name))
            return section;
    return NULL;
}

static bool has_debug_section(Elf *elf, const char *name)
{
    char plain[32], compressed[32];
    snprintf(plain, sizeof(plain), ".debug_%s", name);
    snprintf(compressed, sizeof(compressed), ".zdebug_%s", name);
    return image_find_section(elf, plain, NULL) || image_find_section(elf, compressed, NULL);
}

static const char *build_id_of(Elf *elf, struct arena *arena)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    struct builder hex = {.arena = arena};
    for (ssize_t i = 0; i < length; i++)
        builder_format(&hex, "%02x", ((const uint8_t *)bytes)[i]);
    return length > 1 ? builder_string(&hex) : NULL;
}

static uint32_t checksum_of(int fd)
{
    uint8_t block[1 << 14];
    uLong sum = 0;
    ssize_t got;
    for (off_t at = 0; (got = pread(fd, block, sizeof(block), at)) > 0; at += got)
        sum = crc32(sum, block, (uInt)got);
    return (uint32_t)sum;
}

/* A debug file of another build would give wrong names, which is worse than none. */
static bool try_debug_file(struct image *image, const char *path, const char *build_id,
                           uint32_t checksum, struct arena *scratch)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
    if (elf && (image_find_section(elf, ".symtab", NULL) || has_debug_section(elf, "info")) &&
        (build_id ? text_equal(build_id, build_id_of(elf, scratch))
                  : checksum == checksum_of(fd))) {
        image->debug = elf;
        image->debug_fd = fd;
        return true;
    }
    elf_end(elf);
    if (fd >= 0)
        close(fd);
    return false;
}

/* In the places that GDB's manual gives under "Debugging Information in Separate Files". */
static void find_debug_file(struct image *image, const char *path)
{
    struct arena scratch = {0};
    struct strings places = {0};
    GElf_Word checksum = 0;
    const char *id = build_id_of(image->elf, &scratch), *folder = path_parent(&scratch, path);
    const char *link = dwelf_elf_gnu_debuglink(image->elf, &checksum);
    if (id)
        strings_add(&scratch, &places,
                    text_format(&scratch, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2));
    if (link) {
        strings_add(&scratch, &places, text_format(&scratch, "%s/%s", folder, link));
        strings_add(&scratch, &places, text_format(&scratch, "%s/.debug/%s", folder, link));
        strings_add(&scratch, &places, text_format(&scratch, DEBUG_FOLDER "%s/%s", folder, link));
    }
    list_each (place, &places)
        if (try_debug_file(image, *place, id, checksum, &scratch))
            break;
    arena_release(&scratch);
}

/* Only in the encoding that every linker uses. */
static void read_index(struct image *image, const GElf_Phdr *segment)
{
    enum {
        HEADER_WORDS = 3
    };
    static const uint8_t usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                    DW_EH_PE_datarel | DW_EH_PE_sdata4};
    Elf_Data *data =
        elf_getdata_rawchunk(image->elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_WORD);
    if (!data || data->d_size / 4 < HEADER_WORDS || memcmp(data->d_buf, usual, sizeof(usual)) != 0)
        return;
    const int32_t *words = data->d_buf;
    if ((uint32_t)words[2] > (data->d_size / 4 - HEADER_WORDS) / 2)
        return;
    image->index = words + HEADER_WORDS;
    image->index_count = (uint32_t)words[2];
    image->index_address = segment->p_vaddr;
}

static int by_start(const void *left, const void *right)
{
    return (*(const int32_t *)left > *(const int32_t *)right) -
           (*(const int32_t *)left < *(const int32_t *)right);
}

/* Static programs come without an index. Compilers give each entry's start as four bytes, relative
 * to where those stand. */
static void make_index(struct image *image, const GElf_Ehdr *header, struct arena *arena)
{
    GElf_Shdr section;
    Elf_Data *data = elf_rawdata(image_find_section(image->elf, ".eh_frame", &section), NULL);
    LIST(int32_t) pairs = {0};
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0;
         data && dwarf_next_cfi(header->e_ident, data, true, at, &at, &entry) == 0;) {
        int32_t distance;
        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < (int)sizeof(distance))
            continue;
        memcpy(&distance, entry.fde.start, sizeof(distance));
        *list_push(arena, &pairs) =
            (int32_t)(entry.fde.start - (const uint8_t *)data->d_buf + distance);
        *list_push(arena, &pairs) = 0;
    }
    if (!pairs.count)
        return;
    qsort(pairs.items, pairs.count / 2, 2 * sizeof(int32_t), by_start);
    image->index = pairs.items;
    image->index_count = pairs.count / 2;
    image->index_address = section.sh_addr;
}

/* Whether the section headers put the unwind tables where the index, which is loaded, has them. */
static bool sections_agree(const struct image *image, const GElf_Phdr *index)
{
    GElf_Shdr head, tables;
    if (!image_find_section(image->elf, ".eh_frame_hdr", &head) ||
        !image_find_section(image->elf, ".eh_frame", &tables))
        return false;
    int64_t first = 4 + (int64_t)image->index[-2], last = first;
    for (size_t i = 0; i < image->index_count; i++)
        last = image->index[2 * i + 1] > last ? image->index[2 * i + 1] : last;
    return head.sh_addr == index->p_vaddr && head.sh_offset == index->p_offset &&
           head.sh_size == index->p_filesz && tables.sh_addr == index->p_vaddr + (uint64_t)first &&
           tables.sh_offset == index->p_offset + (uint64_t)first &&
           tables.sh_size > (uint64_t)(last - first);
}

/* libdw goes by the program headers only in a file without section headers. */
static Elf *copy_without_sections(int fd, struct arena *arena)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size < (off_t)sizeof(Elf64_Ehdr) ||
        status.st_size > MOST_COPIED_BYTES)
        return NULL;
    size_t size = (size_t)status.st_size;
    Elf64_Ehdr *header = arena_alloc(arena, size, 1);
    if (pread(fd, header, size, 0) != status.st_size)
        return NULL;
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
    return elf_memory((char *)header, size);
}

static void open_unwind_tables(struct image *image, const GElf_Ehdr *header, const GElf_Phdr *index,
                               struct arena *arena)
{
    bool is_sound = !image->index || sections_agree(image, index);
    image->unwind_tables = is_sound ? dwarf_getcfi_elf(image->elf) : NULL;
    if (!image->unwind_tables && image->index) {
        image->sectionless = copy_without_sections(image->fd, arena);
        image->unwind_tables =
            dwarf_getcfi_elf(image->sectionless ? image->sectionless : image->elf);
    }
    if (image->unwind_tables && !image->index)
        make_index(image, header, arena);
}

static struct image *adopt(Elf *elf, int fd, struct arena *arena)
{
    GElf_Ehdr header;
    size_t count;
    if (!elf || !gelf_getehdr(elf, &header) || elf_getphdrnum(elf, &count) != 0) {
        elf_end(elf);
        return NULL;
    }
    struct image *image = arena_alloc(arena, 1, sizeof(*image));
    *image = (struct image){.fd = fd, .debug_fd = -1, .elf = elf, .entry = header.e_entry};
    image->is_native =
        header.e_machine == arch_elf_machine && header.e_ident[EI_CLASS] == ELFCLASS64;
    GElf_Phdr segment, index = {0};
    for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            *list_push(arena, &image->segments) = segment;
        index = segment.p_type == PT_GNU_EH_FRAME ? segment : index;
        image->is_dynamic |= segment.p_type == PT_INTERP;
    }
    if (index.p_filesz)
        read_index(image, &index);
    if (image->is_native)
        open_unwind_tables(image, &header, &index, arena);
    return image;
}

struct image *image_open(int fd, const char *path, struct arena *arena)
{
    elf_version(EV_CURRENT);
    struct image *image = adopt(elf_begin(fd, ELF_C_READ, NULL), fd, arena);
    if (!image) {
        close(fd);
        return NULL;
    }
    if (!has_debug_section(image->elf, "info"))
        find_debug_file(image, path);
    image->has_dwarf = has_debug_section(image->debug ? image->debug : image->elf, "info");
    return image;
}

struct image *image_open_vdso(struct arena *arena)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    elf_version(EV_CURRENT);
    return adopt(elf_memory(text_copy(arena, (const char *)header, size), size), -1, arena);
}

void image_close(struct image *image)
{
    if (!image)
        return;
    dwarf_cfi_end(image->unwind_tables);
    dwarf_end(image->dwarf);
    elf_end(image->sectionless);
    elf_end(image->debug);
    elf_end(image->elf);
    if (image->fd >= 0)
        close(image->fd);
    if (image->debug_fd >= 0)
        close(image->debug_fd);
}

bool image_address_of(const struct image *image, uint64_t file_offset, uint64_t *address)
{
    list_each (segment, &image->segments) {
        if (file_offset - segment->p_offset < segment->p_filesz) {
            *address = file_offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool image_read(const struct image *image, uint64_t address, void *bytes, size_t size)
{
    memset(bytes, 0, size);
    list_each (segment, &image->segments)
        if (address - segment->p_vaddr < segment->p_filesz)
            return pread(image->fd, bytes, size,
                         (off_t)(address - segment->p_vaddr + segment->p_offset)) > 0;
    return false;
}

/* libdw may read past a section whose last string has no end. */
static bool ends_its_strings(Elf *elf, const char *name)
{
    Elf_Data *data = elf_getdata(image_find_section(elf, name, NULL), NULL);
    return !data || !data->d_size || !data->d_buf || !((const char *)data->d_buf)[data->d_size - 1];
}

Dwarf *image_dwarf(struct image *image)
{
    if (image->tried_dwarf)
        return image->dwarf;
    Elf *elf = image->debug ? image->debug : image->elf;
    image->tried_dwarf = true;
    image->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!ends_its_strings(elf, ".debug_str") || !ends_its_strings(elf, ".debug_line_str")) {
        dwarf_end(image->dwarf);
        image->dwarf = NULL;
    }
    return image->dwarf;
}

static uint64_t indexed_start(const struct image *image, size_t place)
{
    return image->index_address + (uint64_t)(int64_t)image->index[2 * place];
}

Dwarf_Frame *image_find_frame(struct image *image, uint64_t address, uint64_t *function)
{
    Dwarf_Frame *frame = NULL;
    *function = address;
    if (dwarf_cfi_addrframe(image->unwind_tables, address, &frame) == 0) {
        size_t low = 0, high = image->index_count;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (indexed_start(image, middle) <= address)
                low = middle + 1;
            else
                high = middle;
        }
        *function = low ? indexed_start(image, low - 1) : address;
        return frame;
    }
    /* Go, and C built without unwind tables, keep theirs with the debug information. */
    bool has_more = image->is_native &&
                    has_debug_section(image->debug ? image->debug : image->elf, "frame") &&
                    dwarf_cfi_addrframe(dwarf_getcfi(image_dwarf(image)), address, &frame) == 0;
    return has_more ? frame : NULL;
}
