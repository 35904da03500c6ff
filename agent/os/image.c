#include "os/image.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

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
