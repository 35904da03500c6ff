/* Prints a process's CPU time in nanoseconds, which /proc has only in ticks.
 *   cpu_time PID             so far
 *   cpu_time run COMMAND...  of the whole command, as the last line of output */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int print_so_far(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        fprintf(stderr, "cpu_time: cannot read the clock of process %d\n", (int)pid);
        return 1;
    }
    printf("%lld\n", used.tv_sec * 1000000000LL + used.tv_nsec);
    return 0;
}

static int print_whole(char **command) {
    pid_t pid;
    int status;
    struct rusage used;
    if (posix_spawnp(&pid, command[0], NULL, NULL, command, environ) != 0 ||
        wait4(pid, &status, 0, &used) != pid || status != 0) {
        fprintf(stderr, "cpu_time: %s failed\n", command[0]);
        return 1;
    }
    long long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    printf("%lld\n", (seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    return argc == 2 ? print_so_far(atoi(argv[1])) : print_whole(argv + 2);
}
