#include "os/workers.h"

#include "os/affinity.h"
#include "os/clock.h"

#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Beside a busy thread this leaves a quarter of the CPU. Much lower, and a thread on a busy machine would
 * hold up whoever waits for it, or for a lock of the kernel's that it has. */
enum { LOW_PRIORITY = 5 };
/* Small, because mlockall(MCL_FUTURE) makes all of it resident. No marking recurses. */
enum { STACK_BYTES = 256 * 1024 };

static _Atomic uint64_t cpu_ns;

bool rs_worker_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    /* A fault must still reach the JVM's handler, which reports it. */
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_attr_destroy(&attributes);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

void rs_lower_priority(void) {
    /* systemd's SystemCallFilter=~@resources answers setpriority by killing, and HotSpot never calls it. */
    if (rs_system_calls_filtered())
        return;
    id_t self = (id_t)syscall(SYS_gettid);
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + LOW_PRIORITY);
}

void rs_workers_add_cpu(uint64_t nanoseconds) {
    cpu_ns += nanoseconds;
}

uint64_t rs_workers_cpu_ns(void) {
    return cpu_ns;
}

void rs_yield(void) {
    sched_yield();
}

int rs_current_cpu(void) {
    return sched_getcpu();
}
