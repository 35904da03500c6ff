#include "os/imports.h"

#include "os/memory.h"

#include <link.h>
#include <sys/mman.h>

typedef struct import {
    const char *file_name, *symbol;
    uintptr_t base, slot;
    bool read_only;
} import;

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *library, uint32_t type) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == type)
            return &library->dlpi_phdr[i];
    }
    return NULL;
}

/* glibc has added the library's base to the entries that are addresses. */
static uintptr_t entry_of(const ElfW(Dyn) * entries, int64_t tag) {
    while (entries->d_tag != DT_NULL && entries->d_tag != tag)
        entries++;
    return entries->d_un.d_val;
}

/* The slot's offset in the library, or 0. */
static uintptr_t search(const ElfW(Dyn) * entries, int64_t table_tag, int64_t size_tag, const char *symbol) {
    const ElfW(Rela) *relocations = (const void *)entry_of(entries, table_tag);
    const ElfW(Sym) *symbols = (const void *)entry_of(entries, DT_SYMTAB);
    const char *names = (const char *)entry_of(entries, DT_STRTAB);
    for (size_t i = 0; i < entry_of(entries, size_tag) / sizeof *relocations; i++) {
        if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, symbol) == 0)
            return relocations[i].r_offset;
    }
    return 0;
}

static uintptr_t page_of(uintptr_t address) {
    return address - address % rs_page_size();
}

static int find_slot(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    import *wanted = argument;
    const char *slash = strrchr(library->dlpi_name, '/');
    const ElfW(Phdr) *dynamic = segment_of(library, PT_DYNAMIC);
    if (!slash || strcmp(slash + 1, wanted->file_name) != 0 || !dynamic)
        return 0;
    const ElfW(Dyn) *entries = (const void *)(library->dlpi_addr + dynamic->p_vaddr);
    if (entry_of(entries, DT_SYMTAB) < library->dlpi_addr)
        return 1;
    uintptr_t offset = search(entries, DT_JMPREL, DT_PLTRELSZ, wanted->symbol);
    offset = offset ? offset : search(entries, DT_RELA, DT_RELASZ, wanted->symbol);
    wanted->base = library->dlpi_addr;
    wanted->slot = offset ? library->dlpi_addr + offset : 0;
    /* The loader protects the pages that end within this segment. */
    const ElfW(Phdr) *sealed = segment_of(library, PT_GNU_RELRO);
    wanted->read_only =
        sealed && offset >= page_of(sealed->p_vaddr) && offset < page_of(sealed->p_vaddr + sealed->p_memsz);
    return 1;
}

void rs_import_redirect(const char *file_name, const char *symbol, void *from, void *to) {
import wanted = {.file_name = file_name, .symbol = symbol };
    (void)dl_iterate_phdr(find_slot, &wanted);
    if (!wanted.slot)
        return;
    _Atomic uintptr_t *slot = (_Atomic uintptr_t *)wanted.slot;
    /* Until the first call, the slot leads to a stub in the library's own code, which lies below it. */
    bool unresolved = *slot - wanted.base < wanted.slot - wanted.base;
    void *page = (void *)page_of(wanted.slot);
    if ((*slot != (uintptr_t)from && !unresolved) ||
        (wanted.read_only && mprotect(page, rs_page_size(), PROT_READ | PROT_WRITE) != 0))
        return;
    *slot = (uintptr_t)to;
    if (wanted.read_only)
        (void)mprotect(page, rs_page_size(), PROT_READ);
}
