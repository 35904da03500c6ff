#include "os/image.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct search {
    uintptr_t address;
    const char *path;
    rs_image *image;
} search;

static int visit(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    search *wanted = argument;
    uintptr_t start = UINTPTR_MAX;
    uintptr_t end = 0;
    const ElfW(Phdr) *data = NULL;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t from = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            start = from < start ? from : start;
            end = from + segment->p_memsz;
            if (!data || segment->p_memsz - segment->p_filesz > data->p_memsz - data->p_filesz)
                data = segment;
        }
    }
    if (!data || wanted->address < start || wanted->address >= end)
        return 0;
    wanted->path = library->dlpi_name;
    uintptr_t from = library->dlpi_addr + data->p_vaddr;
    *wanted->image = (rs_image){.start = start,
                                .end = end,
                                .data = from / sizeof from * sizeof from,
                                .data_end = from + data->p_memsz};
    return 1;
}

bool rs_image_at(uintptr_t address, rs_image *image) {
    search wanted = {.address = address, .image = image};
    if (!dl_iterate_phdr(visit, &wanted))
        return false;
    image->handle = dlopen(*wanted.path ? wanted.path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    return image->handle != NULL;
}

void *rs_image_symbol(const rs_image *image, const char *name) {
    return image->handle ? dlsym(image->handle, name) : NULL;
}

typedef struct redirection {
    uintptr_t address, from, to;
} redirection;

static const ElfW(Phdr) * segment_at(const struct dl_phdr_info *library, ElfW(Word) type, uintptr_t address) {
    for (const ElfW(Phdr) *at = library->dlpi_phdr; at < library->dlpi_phdr + library->dlpi_phnum; at++) {
        if (at->p_type == type && (!address || address - library->dlpi_addr - at->p_vaddr < at->p_memsz))
            return at;
    }
    return NULL;
}

/* The loader has made the whole pages of one segment read-only. */
static void replace_slot(const struct dl_phdr_info *library, uintptr_t *slot, uintptr_t value) {
    uintptr_t size = (uintptr_t)getpagesize();
    uintptr_t page = (uintptr_t)slot / size * size;
    const ElfW(Phdr) *sealed = segment_at(library, PT_GNU_RELRO, (uintptr_t)slot);
    bool read_only = sealed && page + size <= library->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
    if (read_only && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (read_only)
        mprotect((void *)page, size, PROT_READ);
}

/* glibc has relocated the addresses in the dynamic section. */
static int redirect_in(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    const redirection *wanted = argument;
    const ElfW(Phdr) *dynamic = segment_at(library, PT_DYNAMIC, 0);
    if (!dynamic || !segment_at(library, PT_LOAD, wanted->address))
        return 0;
    uintptr_t calls = 0;
    size_t bytes = 0;
    for (const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(library->dlpi_addr + dynamic->p_vaddr); entry->d_tag;
         entry++) {
        calls = entry->d_tag == DT_JMPREL ? entry->d_un.d_ptr : calls;
        bytes = entry->d_tag == DT_PLTRELSZ ? entry->d_un.d_val : bytes;
    }
    for (size_t i = 0; calls && segment_at(library, PT_LOAD, calls) && i < bytes / sizeof(ElfW(Rela)); i++) {
        uintptr_t *slot = (uintptr_t *)(library->dlpi_addr + ((const ElfW(Rela) *)calls)[i].r_offset);
        if (*slot == wanted->from)
            replace_slot(library, slot, wanted->to);
    }
    return 1;
}

void rs_image_redirect(uintptr_t address, uintptr_t from, uintptr_t to) {
    dl_iterate_phdr(redirect_in, &(redirection){address, from, to});
}
