/* Inlined functions and source files, from DWARF. Only units that hold a wanted address are read.
 */
#include "stack/names.h"

#include <dwarf.h>
#include <string.h>

enum {
    MOST_NESTING = 200
};

struct search {
    const struct wanted *wanted;
    const char *folder; /* where the unit in hand was compiled, or NULL */
    struct arena *arena;
};

static const char *attribute_text(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static struct source_frame describe(const struct search *search, Dwarf_Die *die)
{
    const char *name = attribute_text(die, DW_AT_linkage_name), *file = dwarf_decl_file(die);
    /* In C, a linkage name is an alias made for the linker. */
    if (!name || (!text_starts_with(name, "_Z") && !text_starts_with(name, "_R")))
        name = attribute_text(die, DW_AT_name);
    bool is_relative = file && file[0] != '/' && search->folder && search->folder[0] == '/';
    return (struct source_frame){name && *name ? names_tidy(name, search->arena) : NULL,
                                 file ? text_format(search->arena, "%s%s%s",
                                                    is_relative ? search->folder : "",
                                                    is_relative ? "/" : "", file)
                                      : NULL};
}

static void record(const struct search *search, struct naming *naming, int tag,
                   struct source_frame frame)
{
    if (tag == DW_TAG_subprogram) {
        naming->function.file = frame.file;
        naming->inlined.count = 0;
        if (!naming->function.name)
            naming->function.name = frame.name;
    } else if (frame.name) {
        *list_push(search->arena, &naming->inlined) = frame;
    }
}

/* Whether the entry covers a wanted address. If it is a function, those get its frame. */
static bool claim(const struct search *search, Dwarf_Die *die, int tag)
{
    const struct wanted *wanted = search->wanted;
    struct source_frame frame = {0};
    bool found = false;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        /* The linker moves the functions that it drops to address 0. */
        for (size_t at = start ? wanted_find(wanted, start) : wanted->count;
             at < wanted->count && wanted->items[at]->address < end; at++) {
            if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
                return true;
            frame = found ? frame : describe(search, die);
            found = true;
            record(search, wanted->items[at], tag, frame);
        }
    }
    return found;
}

static void visit_children(const struct search *search, Dwarf_Die *parent, size_t nesting)
{
    Dwarf_Die die;
    if (nesting == MOST_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            claim(search, &die, tag);
        /* A function may hold others, such as its lambdas, whose code lies elsewhere. */
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
            tag == DW_TAG_module || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
            (tag == DW_TAG_inlined_subroutine && claim(search, &die, tag)))
            visit_children(search, &die, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

void names_from_dwarf(const struct wanted *wanted, struct image *image, struct arena *arena)
{
    Dwarf *dwarf = image_dwarf(image);
    Dwarf_CU *unit = NULL;
    Dwarf_Die root, split;
    uint8_t type;
    while (dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, NULL) == 0) {
        struct search search = {wanted, NULL, arena};
        if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
            !claim(&search, &root, DW_TAG_compile_unit))
            continue;
        search.folder = attribute_text(&root, DW_AT_comp_dir);
        bool is_split = type == DW_UT_skeleton &&
                        dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
                        split.addr;
        visit_children(&search, is_split ? &split : &root, 0);
    }
}
