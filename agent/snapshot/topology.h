/* The machine that advice plans for. Everything but rs_node.id names a node by its index in nodes. */
#pragma once

#include "snapshot/common.h"
#include "text/id_list.h"

#define RS_MAX_NODES 64
#define RS_LOCAL_DISTANCE 10
#define RS_NO_PLACE UINT8_MAX

typedef struct rs_node {
    int id;                /* the kernel's number; there can be gaps */
    uint32_t cpu_count;    /* those that the JVM may use */
    bool has_memory;       /* that the JVM may use */
    uint8_t home;          /* the nearest node with such memory */
    uint64_t memory_bytes; /* 0 if not known */
    uint64_t cache_bytes;  /* its last-level caches together; 0 if not known */
} rs_node;

/* CPUs that a group of threads can be given: a node's, or a last-level cache's if all are on one node. */
typedef struct rs_domain {
    rs_ids cpus;
    uint32_t cpu_count;
    uint8_t node;
} rs_domain;

typedef struct rs_topology {
    bool foreign; /* from topology=, so the kernel's page nodes mean nothing in it */
    uint32_t node_count;
    rs_node nodes[RS_MAX_NODES];
    uint8_t distance[RS_MAX_NODES][RS_MAX_NODES];

    /* The nodes that memory may be advised to: each is the home of some usable CPU. */
    uint32_t home_count;
    uint8_t homes[RS_MAX_NODES];

    bool domains_are_caches;
    uint32_t domain_count;
    rs_domain domains[RS_MAX_NODES];

    /* What a sample on each CPU counts for, or RS_NO_PLACE. */
    uint8_t cpu_node[RS_MAX_IDS];
    uint8_t cpu_domain[RS_MAX_IDS];
} rs_topology;
