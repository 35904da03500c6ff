/* Starts the agent's own thread, which unlike a worker joins the JVM and so takes its signals. */
#pragma once

#include <stddef.h>

/* Nobody joins the thread. Returns 0, or an errno value. */
int rs_own_thread_start(void *(*run)(void *), void *argument, size_t stack_bytes);

/* Gives the calling thread its name in the kernel: 15 characters at most. */
void rs_own_thread_name(const char *name);
