/* What the machine, and the container that we run in, have to spare. */
#pragma once

#include <stdint.h>

/* The CPUs that the affinity mask and the CPU quota allow; a quota can make it a fraction. */
double rs_cpu_limit(void);

/* The memory that can be taken without reaching a limit; UINT64_MAX if nothing tells. */
uint64_t rs_spare_memory(void);
