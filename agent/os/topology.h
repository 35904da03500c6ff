/* Reads nodes and caches from a sysfs tree. It never changes the calling thread's affinity. */
#pragma once

#include "snapshot/topology.h"

/* The CPUs and the memory nodes that the process may use. */
typedef struct rs_allowed {
    rs_ids cpus;
    rs_ids nodes;
} rs_allowed;

/* Reads the tree at root, which is /sys, a copy of it, or the folder above or up to three levels below one.
 * Only what is allowed counts as usable; in a foreign tree everything does, and the allowed CPUs stand in
 * for its CPUs. On failure, error holds the cause. */
bool rs_topology_read(rs_topology *topology, const char *root, bool foreign, const rs_allowed *allowed,
                      char *error, size_t error_size);

/* Whether root would do for topology=. If not, error holds the cause. */
bool rs_topology_check(const char *root, char *error, size_t error_size);
