#include "os/libnuma.h"

#include <dlfcn.h>

bool rs_libnuma_loaded(void) {
    void *library = dlopen("libnuma.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        (void)dlclose(library);
    return library;
}
