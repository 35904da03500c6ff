#include "os/compatible.h"

#include <locale.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MEMORY_FILE_CLOSES_ON_EXEC = 1, RANDOM_WITHOUT_WAITING = 1 };

int rs_memory_file(const char *name) {
    return (int)syscall(SYS_memfd_create, name, MEMORY_FILE_CLOSES_ON_EXEC);
}

/* Debian's libffi calls memfd_create, which came with glibc 2.27. The linker sends that call here. */
int __wrap_memfd_create(const char *name, unsigned flags) {
    return (int)syscall(SYS_memfd_create, name, flags);
}

bool rs_random_bytes(void *into, size_t bytes) {
    return syscall(SYS_getrandom, into, bytes, RANDOM_WITHOUT_WAITING) == (long)bytes;
}

const char *rs_error_description(int error) {
    /* The "C" locale is built in: asking for it allocates nothing and cannot fail. */
    return strerror_l(error, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

bool rs_monotonic_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    bool made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return made;
}
