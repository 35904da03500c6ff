/* Facts about this process: what tells it from every other, and how large a file it can write. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rs_process {
    int64_t start_ticks;    /* since the boot; -1 if unknown */
    char boot_id[40];       /* these two are empty if unknown */
    char pid_namespace[32]; /* "pid:[4026531836]" */
} rs_process;

rs_process rs_process_identify(void);

/* In its own namespace. */
int rs_process_id(void);

/* Whether it may write a file of this size, and that would take at most 1 / part of the folder's free space.
 */
bool rs_file_fits(const char *folder, uint64_t bytes, unsigned part);
