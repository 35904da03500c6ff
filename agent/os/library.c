#include "os/library.h"

#include <dlfcn.h>
#include <stddef.h>

/* The loader matches this against each loaded library's soname, in the order of loading, so it finds the
 * first copy whatever its file is called. */
static const char SONAME[] = "libregionscope.so";

void *rs_earlier_copy(const char *symbol) {
    void *first = dlopen(SONAME, RTLD_LAZY | RTLD_NOLOAD);
    if (!first)
        return NULL;
    void *address = dlsym(first, symbol);
    (void)dlclose(first);
    Dl_info theirs;
    Dl_info ours;
    if (!address || !dladdr(address, &theirs) || !dladdr(SONAME, &ours))
        return NULL;
    return theirs.dli_fbase == ours.dli_fbase ? NULL : address;
}
