#include "os/cpu_timer.h"

#include "os/clock.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The JDK wakes blocked threads with SIGRTMAX - 2, and programs count up from SIGRTMIN. */
#define HIGHEST_SIGNAL (SIGRTMAX - 6)

/* The agent's thread stores both before it starts a timer, and the handler's loads pair with those stores. */
static rs_tick_handler *_Atomic tick_handler;
static _Atomic int our_signal;

typedef struct timer_label {
    int32_t tid;
    uint32_t serial;
} timer_label;

_Static_assert(sizeof(timer_label) == sizeof(union sigval), "a label travels in the signal's value");

static bool awaits_jvm_signal(const ucontext_t *interrupted) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT};
    sigset_t pending;
    bool any = false;
    if (sigpending(&pending) != 0)
        return false;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        any |= sigismember(&pending, numbers[i]) && !sigismember(&interrupted->uc_sigmask, numbers[i]);
    return any;
}

/* A thread that leaves a handler takes any signal that waits for the process. The JVM's handlers would then
 * run on a coroutine's stack, and overflow it. So a thread with a stack for signals lets another come first.
 */
static void make_way(const ucontext_t *interrupted) {
    enum { MOST_NAPS = 100 };
    for (int i = 0; interrupted->uc_stack.ss_size && i < MOST_NAPS && awaits_jvm_signal(interrupted); i++)
        rs_sleep(RS_MS);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    /* A later owner of the signal may pass its own on to us. */
    if (number != our_signal || !info || !context || info->si_code != SI_TIMER)
        return;
    int saved_errno = errno;

    rs_cpu_state state = rs_interrupted_state(context);
    timer_label label;
    memcpy(&label, &info->si_value, sizeof label);
    rs_tick tick = {label.tid, label.serial, (uint32_t)info->si_overrun, sched_getcpu()};
    rs_tick_handler *handler = tick_handler;
    handler(&tick, &state);
    make_way(context);

    errno = saved_errno;
}

bool rs_signal_held(void) {
    struct sigaction present;
    return our_signal && sigaction(our_signal, NULL, &present) == 0 && present.sa_sigaction == on_signal;
}

static bool take_signal(int number) {
    struct sigaction previous;
    if (sigaction(number, NULL, &previous) != 0 || previous.sa_handler != SIG_DFL)
        return false;
    /* Native code may run on a coroutine's stack, as Go's does, and keep another for signals. That one is
     * small too, so no other handler may come on top of ours. */
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&ours.sa_mask);
    if (sigaction(number, &ours, &previous) != 0)
        return false;
    if (previous.sa_handler == SIG_DFL)
        return true;
    sigaction(number, &previous, NULL); /* somebody came between the two calls */
    return false;
}

bool rs_signal_claim(rs_tick_handler *handler) {
    tick_handler = handler;
    if (rs_signal_held())
        return true;
    /* A blocked signal has an owner too, who takes it with sigwait or signalfd. */
    sigset_t blocked;
    if (pthread_sigmask(SIG_BLOCK, NULL, &blocked) != 0)
        return false;
    for (int number = HIGHEST_SIGNAL; number >= SIGRTMIN; number--) {
        if (!sigismember(&blocked, number) && take_signal(number)) {
            our_signal = number;
            return true;
        }
    }
    return false;
}

/* The kernel's name for the scheduler clock of one thread. */
static clockid_t thread_clock(int32_t tid) {
    return (clockid_t)(~(uint32_t)tid << 3 | 6);
}

static struct timespec to_timespec(uint64_t nanoseconds) {
    return (struct timespec){(time_t)(nanoseconds / RS_SECOND), (long)(nanoseconds % RS_SECOND)};
}

/* These call the kernel directly: glibc keeps its wrappers in librt before 2.34, and allocates in them. */
bool rs_timer_set(int timer, uint64_t period_ns) {
    /* Without the random start, a thread that uses less than one period of CPU would never be seen. */
    uint64_t first_ns =
        1 + ((rs_now_ns() + (uint64_t)timer) * UINT64_C(0x9E3779B97F4A7C15) >> 16) % period_ns;
    struct itimerspec times = {.it_interval = to_timespec(period_ns), .it_value = to_timespec(first_ns)};
    return syscall(SYS_timer_settime, timer, 0, &times, NULL) == 0;
}

int rs_timer_start(int32_t tid, uint32_t serial, uint64_t period_ns) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = our_signal};
    event._sigev_un._tid = tid;
    memcpy(&event.sigev_value, &(timer_label){tid, serial}, sizeof event.sigev_value);
    int timer = RS_NO_TIMER;
    if (syscall(SYS_timer_create, thread_clock(tid), &event, &timer) != 0)
        return RS_NO_TIMER;
    if (rs_timer_set(timer, period_ns))
        return timer;
    int cause = errno;
    rs_timer_stop(timer);
    errno = cause;
    return RS_NO_TIMER;
}

void rs_timer_stop(int timer) {
    syscall(SYS_timer_delete, timer);
}

uint32_t rs_timer_allowance(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_SIGPENDING, &limit) != 0 || limit.rlim_cur / 2 > UINT32_MAX)
        return UINT32_MAX;
    return (uint32_t)(limit.rlim_cur / 2);
}

uint64_t rs_coarse_now_ns(void) {
    return rs_clock_read(CLOCK_MONOTONIC_COARSE);
}

uint32_t rs_online_cpus(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

int32_t rs_own_tid(void) {
    return (int32_t)syscall(SYS_gettid);
}
