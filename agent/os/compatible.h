/* Calls that glibc 2.17, the oldest that the packages run on, has no function for. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* A file in memory that is closed on exec; or -1 with errno set, as on kernels before 3.17. */
int rs_memory_file(const char *name);

/* False if the kernel has none to give at once. */
bool rs_random_bytes(void *into, size_t bytes);

/* What an errno value means, in English whatever the application's locale. */
const char *rs_error_description(int error);

/* Makes a condition variable whose pthread_cond_timedwait takes a time on the clock of rs_now_ns. */
bool rs_monotonic_condition(pthread_cond_t *condition);
