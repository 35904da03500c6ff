/* Plain threads of our own, which the JVM does not know. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts a thread that takes no signal. The name has 15 characters at most. */
bool rs_worker_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Lets the application's threads go before the calling one. */
void rs_lower_priority(void);

/* Lets another thread that is waiting for this CPU run. */
void rs_yield(void);

int rs_current_cpu(void);

/* The agent's CPU time outside its own thread: a scan adds its share when it ends, and a survey as it goes.
 */
void rs_workers_add_cpu(uint64_t nanoseconds);
uint64_t rs_workers_cpu_ns(void);
