/* The facts of one sysfs tree, as its files give them. */
#pragma once

#include "snapshot/topology.h"

#include <limits.h>

typedef struct rs_sysfs {
    char nodes[PATH_MAX]; /* the folder of node0, node1, ...; the CPUs' is its sibling */
    rs_ids node_ids;
    char *error; /* where a call that returns false leaves the cause */
    size_t error_size;
} rs_sysfs;

__attribute__((format(printf, 2, 3))) bool rs_sysfs_fail(rs_sysfs *tree, const char *format, ...);

/* Finds the nodes under root. */
bool rs_sysfs_open(rs_sysfs *tree, const char *root);

bool rs_sysfs_node_cpus(rs_sysfs *tree, int id, rs_ids *cpus);

/* Fills has_memory and memory_bytes. A tree that is silent on a node's memory is taken to give it some. */
bool rs_sysfs_node_memory(rs_sysfs *tree, rs_node *node);

/* One distance for each node, in the order of their ids. Leaves them alone if the tree has none. */
bool rs_sysfs_distances(rs_sysfs *tree, int id, uint8_t *distances);

/* The CPUs that share this CPU's last-level cache, and its size. False, with no error, if not given. */
bool rs_sysfs_last_cache(rs_sysfs *tree, uint32_t cpu, rs_ids *sharers, uint64_t *bytes);
