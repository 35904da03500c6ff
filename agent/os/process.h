/* What tells this process from every other, of this boot or an earlier one. */
#pragma once

#include <stdint.h>

typedef struct rs_process {
    int64_t start_ticks;    /* since the boot; -1 if unknown */
    char boot_id[40];       /* these two are empty if unknown */
    char pid_namespace[32]; /* "pid:[4026531836]" */
} rs_process;

rs_process rs_process_identify(void);

/* In its own namespace. */
int rs_process_id(void);
