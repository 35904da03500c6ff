/* A JVMTI agent that makes one call of another agent into libc fail, by redirecting that library's imports.
 * Name it first: -agentpath:libfailcall.so=MODE,NUMBER,LIBRARY. The modes are
 *   call   fail the NUMBERth call;
 *   site   fail the first call from the NUMBERth place in the code;
 *   memory fail the NUMBERth request for memory or a thread;
 *   thread fail the NUMBERth request for a thread;
 *   stall  never return from the NUMBERth pwrite.
 * It says on stderr what it did. */
#include <dlfcn.h>
#include <errno.h>
#include <jvmti.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each function, with the result that means failure. */
// clang-format off
#define FALLIBLE(X) \
    X(malloc, 0) X(calloc, 0) X(realloc, 0) X(aligned_alloc, 0) X(posix_memalign, ENOMEM) X(strdup, 0) \
    X(strndup, 0) X(mmap, -1) X(mremap, -1) X(mprotect, -1) X(madvise, -1) X(mincore, -1) X(open, -1) \
    X(openat, -1) X(fopen, 0) X(opendir, 0) X(readdir, 0) X(read, -1) X(pread, -1) X(getline, -1) \
    X(__getdelim, -1) X(fgets, 0) X(write, -1) X(pwrite, -1) X(dprintf, -1) X(stat, -1) X(lstat, -1) \
    X(fstat, -1) X(mkdir, -1) X(rename, -1) X(unlink, -1) X(unlinkat, -1) X(flock, -1) X(fcntl, -1) \
    X(fchmod, -1) X(ftruncate, -1) X(fallocate, -1) X(memfd_create, -1) X(mkostemp, -1) X(getrandom, -1) \
    X(syscall, -1) X(process_vm_readv, -1) X(timer_create, -1) X(timer_settime, -1) X(sigaction, -1) \
    X(sched_getaffinity, -1) X(sched_setaffinity, -1) X(sched_getcpu, -1) X(setpriority, -1) \
    X(prctl, -1) X(getrlimit, -1) X(access, -1) X(statfs, -1) X(setmntent, 0) X(getmntent_r, 0) \
    X(statvfs, -1) X(fstatvfs, -1) X(pthread_attr_init, ENOMEM) X(localtime_r, 0) X(dlsym, 0) \
    X(dlopen, 0) X(pthread_create, EAGAIN) X(pthread_setname_np, ERANGE)
// clang-format on

/* On x86-64 this passes on the arguments of any of them. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g
typedef long (*function)(PARAMETERS);

static char mode[8];
static long target;

static bool is_new_site(const void *site) {
    static const void *sites[4096];
    size_t i = 0;
    while (sites[i] && sites[i] != site)
        i++;
    bool unseen = !sites[i];
    sites[i] = site;
    return unseen;
}

static bool counts(const char *name, const void *site) {
    if (strcmp(mode, "stall") == 0)
        return strcmp(name, "pwrite") == 0;
    if (strcmp(mode, "thread") == 0)
        return strcmp(name, "pthread_create") == 0;
    if (strcmp(mode, "memory") == 0)
        return strstr(name, "alloc") || strcmp(name, "mmap") == 0 || strcmp(name, "pthread_create") == 0;
    return strcmp(mode, "call") == 0 || is_new_site(site);
}

static bool must_fail(const char *name, const void *site) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static long counted;
    pthread_mutex_lock(&lock);
    bool chosen = counts(name, site) && ++counted == target;
    pthread_mutex_unlock(&lock);
    if (!chosen)
        return false;
    (void)dprintf(STDERR_FILENO, "failcall: %s\n", name);
    if (strcmp(mode, "stall") == 0)
        for (;;)
            pause();
    errno = ENOMEM;
    return true;
}

#define DEFINE(name, failure)                                                                                \
    static function real_##name;                                                                             \
    static long failing_##name(PARAMETERS) {                                                                 \
        return must_fail(#name, __builtin_return_address(0)) ? (failure) : real_##name(a, b, c, d, e, f, g); \
    }
FALLIBLE(DEFINE)

#define LIST(name, failure) {#name, &real_##name, failing_##name},
static const struct {
    const char *name;
    function *real, failing;
} HOOKS[] = {FALLIBLE(LIST)};

static uintptr_t dynamic_value(const struct link_map *library, long tag) {
    const ElfW(Dyn) *entry = library->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_un.d_ptr;
}

static bool redirect(const char *name, function *slot) {
    for (size_t i = 0; i < sizeof HOOKS / sizeof HOOKS[0]; i++)
        if (strcmp(name, HOOKS[i].name) == 0) {
            if (mprotect((void *)((uintptr_t)slot & ~(uintptr_t)4095), 4096, PROT_READ | PROT_WRITE) != 0)
                return false;
            *HOOKS[i].real = *slot;
            *slot = HOOKS[i].failing;
        }
    return true;
}

static bool redirect_all(const struct link_map *library, long table, long size) {
    const ElfW(Rela) *imports = (const ElfW(Rela) *)dynamic_value(library, table);
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_value(library, DT_SYMTAB);
    const char *names = (const char *)dynamic_value(library, DT_STRTAB);
    for (size_t i = 0; i < dynamic_value(library, size) / sizeof *imports; i++)
        if (!redirect(names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name,
                      (function *)(library->l_addr + imports[i].r_offset)))
            return false;
    return true;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)vm;
    (void)reserved;
    char *rest = strchr(options, ',');
    (void)snprintf(mode, sizeof mode, "%.*s", (int)(rest - options), options);
    target = strtol(rest + 1, &rest, 10);
    void *handle = dlopen(rest + 1, RTLD_NOW);
    struct link_map *library = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &library) != 0)
        return JNI_ERR;
    /* A function whose address is taken has its slot among the data's. */
    bool done = redirect_all(library, DT_JMPREL, DT_PLTRELSZ) && redirect_all(library, DT_RELA, DT_RELASZ);
    return done ? JNI_OK : JNI_ERR;
}
