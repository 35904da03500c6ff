/* What ThreadLab needs of signals, system calls and native threads. */
#include <errno.h>
#include <jni.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static _Atomic int signals_received;

static void count_signal(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    signals_received += info->si_code == SI_TKILL;
}

JNIEXPORT jint JNICALL Java_ThreadLab_tid(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    return (jint)syscall(SYS_gettid);
}

/* Takes the real-time signals that are free, or else those that are not. Returns how many. */
JNIEXPORT jint JNICALL Java_ThreadLab_takeSignals(JNIEnv *jni, jclass owner, jboolean unused) {
    (void)jni, (void)owner;
    const struct sigaction mine = {.sa_sigaction = count_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    int taken = 0;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        struct sigaction present;
        sigaction(number, NULL, &present);
        if (number != SIGRTMAX - 2 && (present.sa_handler == SIG_DFL) == unused) /* the JDK's own */
            taken += sigaction(number, &mine, NULL) == 0;
    }
    return taken;
}

/* Raises each signal whose handler is still ours, and returns how many arrived. */
JNIEXPORT jint JNICALL Java_ThreadLab_raiseSignals(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    signals_received = 0;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        struct sigaction present;
        if (sigaction(number, NULL, &present) == 0 && present.sa_sigaction == count_signal)
            pthread_kill(pthread_self(), number);
    }
    return signals_received;
}

static sigset_t real_time_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&set, number);
    return set;
}

/* Blocks the real-time signals, and runs until one is pending. */
JNIEXPORT void JNICALL Java_ThreadLab_holdSignal(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    sigset_t set = real_time_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    for (int number = SIGRTMIN; sigpending(&set) == 0 && !sigismember(&set, number);)
        number = number == SIGRTMAX ? SIGRTMIN : number + 1;
}

/* Newer kernels withdraw a deleted timer's signal, so this sends each pending one again by hand. */
JNIEXPORT void JNICALL Java_ThreadLab_releaseSignal(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    sigset_t set;
    sigpending(&set);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        if (sigismember(&set, number))
            pthread_kill(pthread_self(), number);
    }
    set = real_time_signals();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

/* Works and blocks by turns, in calls that SA_RESTART does not cover. Counts EINTRs and changes of errno. */
JNIEXPORT jint JNICALL Java_ThreadLab_blockOften(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    int faults = 0;
    for (int round = 0; round < 20; round++) {
        volatile int *error = &errno;
        *error = EDOM;
        for (int i = 0; i < 200000; i++)
            faults += *error != EDOM;
        faults += nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL) != 0;
        faults += ppoll(NULL, 0, &(struct timespec){.tv_nsec = 20000}, NULL) != 0;
        faults += select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = 20}) != 0;
    }
    return faults;
}

/* Running over its end is a crash. */
static stack_t guarded_stack(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *guard = mmap(NULL, page + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard, page, PROT_NONE) != 0)
        abort();
    return (stack_t){.ss_sp = guard + page, .ss_size = bytes};
}

static void spin(void) {
    for (volatile int round = 0; round < 10000000; round++)
        continue;
}

/* Works as a Go library does: on a stack with no room for a signal, beside a small one that is for signals.
 */
JNIEXPORT void JNICALL Java_ThreadLab_runCoroutine(JNIEnv *jni, jclass owner) {
    (void)jni, (void)owner;
    static stack_t own_stack;
    if (!own_stack.ss_sp) {
        own_stack = guarded_stack(512);
        stack_t for_signals = guarded_stack((size_t)sysconf(_SC_MINSIGSTKSZ) + 2048);
        sigaltstack(&for_signals, NULL);
    }
    ucontext_t caller;
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = own_stack;
    coroutine.uc_link = &caller;
    makecontext(&coroutine, spin, 0);
    swapcontext(&caller, &coroutine);
}

static JavaVM *vm;
static jclass lab;

static void *live_twice(void *unused) {
    char names[][8] = {"first", "second"};
    for (int i = 0; i < 2; i++) {
        JNIEnv *jni = NULL;
        (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&jni,
                                           &(JavaVMAttachArgs){JNI_VERSION_1_8, names[i], NULL});
        (*jni)->CallStaticVoidMethod(jni, lab, (*jni)->GetStaticMethodID(jni, lab, "live", "()V"));
        (*vm)->DetachCurrentThread(vm);
    }
    return unused;
}

/* Two Java threads, one after the other, with the same tid. */
JNIEXPORT void JNICALL Java_ThreadLab_liveTwice(JNIEnv *jni, jclass owner) {
    pthread_t thread;
    (*jni)->GetJavaVM(jni, &vm);
    lab = (*jni)->NewGlobalRef(jni, owner);
    if (pthread_create(&thread, NULL, live_twice, NULL) == 0)
        pthread_detach(thread);
}
