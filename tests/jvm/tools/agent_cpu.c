/* Usage: agent_cpu PID PERIOD_MS. Until its standard input has a line, it watches the CPU time of the agent's
 * threads in that process. Then it prints the most that they took together in a period, in microseconds. */
#include <dirent.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_THREADS = 4096, LOOKS = 64, LOOKS_A_PERIOD = 10 };

static struct {
    long tid;
    int ours; /* 0 while it is too new to have its name; then 1 or -1 */
    unsigned looks;
    uint64_t cpu_ns;
} threads[MOST_THREADS];

static void read_line(const char *pid, long tid, const char *name, char *line, int size) {
    char path[128];
    (void)snprintf(path, sizeof path, "/proc/%s/task/%ld/%s", pid, tid, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file))
        line[0] = '\0';
    if (file)
        (void)fclose(file);
}

/* Returns the CPU time that is new. */
static uint64_t look_at(const char *pid, long tid) {
    char line[128];
    size_t at = (size_t)tid % MOST_THREADS;
    if (threads[at].tid != tid)
        memset(&threads[at], 0, sizeof threads[at]);
    threads[at].tid = tid;
    if (!threads[at].ours) {
        read_line(pid, tid, "comm", line, sizeof line);
        threads[at].ours =
            strncmp(line, "regionscope", strlen("regionscope")) == 0 ? 1 : -(++threads[at].looks > 2);
    }
    if (threads[at].ours <= 0)
        return 0;
    read_line(pid, tid, "schedstat", line, sizeof line);
    uint64_t cpu_ns = strtoull(line, NULL, 10);
    uint64_t fresh_ns = cpu_ns > threads[at].cpu_ns ? cpu_ns - threads[at].cpu_ns : 0;
    threads[at].cpu_ns += fresh_ns;
    return fresh_ns;
}

static uint64_t look(const char *pid) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%s/task", pid);
    DIR *tasks = opendir(path);
    uint64_t fresh_ns = 0;
    for (const struct dirent *task = NULL; tasks && (task = readdir(tasks));)
        fresh_ns += task->d_name[0] == '.' ? 0 : look_at(pid, strtol(task->d_name, NULL, 10));
    if (tasks)
        closedir(tasks);
    return fresh_ns;
}

int main(int count, char **arguments) {
    if (count != 3)
        return 1;
    uint64_t period_ms = strtoull(arguments[2], NULL, 10);
    uint64_t window_ns = period_ms * 1000000;
    uint64_t times[LOOKS] = {0};
    uint64_t sums[LOOKS] = {0};
    uint64_t most_ns = 0;
    uint64_t sum = 0;
    struct pollfd input = {.events = POLLIN};
    for (size_t i = 0; poll(&input, 1, (int)(period_ms / LOOKS_A_PERIOD)) == 0; i++) {
        struct timespec now;
        sum += look(arguments[1]);
        clock_gettime(CLOCK_MONOTONIC, &now);
        times[i % LOOKS] = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
        sums[i % LOOKS] = sum;
        /* From the last look that is a whole window back, scaled to the window. */
        for (size_t back = 1; back <= i && back < LOOKS; back++) {
            uint64_t span_ns = times[i % LOOKS] - times[(i - back) % LOOKS];
            if (span_ns < window_ns)
                continue;
            uint64_t taken_ns = (sum - sums[(i - back) % LOOKS]) * window_ns / span_ns;
            most_ns = taken_ns > most_ns ? taken_ns : most_ns;
            break;
        }
    }
    printf("%llu\n", (unsigned long long)most_ns / 1000);
    return 0;
}
