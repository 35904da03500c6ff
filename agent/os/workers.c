#include "os/workers.h"

#include "os/affinity.h"

#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* Beside a busy thread this leaves a tenth of the CPU; the lowest priority would never finish there. */
enum { LOW_PRIORITY = 10 };

static _Atomic uint64_t cpu_ns;

bool rs_worker_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    /* A fault must still reach the JVM's handler, which reports it. */
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

void rs_lower_priority(void) {
    /* systemd's SystemCallFilter=~@resources answers setpriority by killing, and HotSpot never calls it. */
    if (rs_system_calls_filtered())
        return;
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + LOW_PRIORITY);
}

void rs_workers_add_cpu(uint64_t nanoseconds) {
    cpu_ns += nanoseconds;
}

uint64_t rs_workers_cpu_ns(void) {
    return cpu_ns;
}

int rs_current_cpu(void) {
    return sched_getcpu();
}
