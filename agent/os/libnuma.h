/* The library that the JVM needs for -XX:+UseNUMA. The agent itself does not use it. */
#pragma once

#include <stdbool.h>

/* Whether it is in the process. Asking does not load it. */
bool rs_libnuma_loaded(void);
