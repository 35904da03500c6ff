/* The machine as the JVM may use it, and whether the kernel may be asked about pages. */
#pragma once

#include "os/topology.h"
#include "snapshot/options.h"

typedef struct rs_machine {
    char root[PATH_MAX]; /* topology=, or empty */
    rs_allowed allowed;
    bool interleaved;     /* the process was started with its memory interleaved */
    const char *no_pages; /* why the kernel is not to be asked where pages are, or NULL */
} rs_machine;

/* It takes a few system calls, and reads no sysfs. False if even the CPU mask cannot be had. */
bool rs_machine_probe(rs_machine *machine, const rs_options *options);

/* Whether the two give the same topology. */
bool rs_machine_same(const rs_machine *a, const rs_machine *b);

bool rs_machine_topology(const rs_machine *machine, rs_topology *topology, char *error, size_t error_size);
