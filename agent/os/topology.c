#include "os/topology.h"

#include "os/sysfs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DISTANCE 20

static void add_domain(rs_topology *topology, const rs_ids *cpus, uint8_t node) {
    uint32_t index = topology->domain_count++;
    topology->domains[index] = (rs_domain){.cpus = *cpus, .cpu_count = rs_ids_count(cpus), .node = node};
    for (uint32_t cpu = rs_ids_next(cpus, 0); cpu < RS_MAX_IDS; cpu = rs_ids_next(cpus, cpu + 1))
        topology->cpu_domain[cpu] = (uint8_t)index;
}

static bool read_node(rs_topology *topology, rs_sysfs *tree, int id, const rs_allowed *allowed) {
    uint8_t index = (uint8_t)topology->node_count++;
    rs_node *node = &topology->nodes[index];
    *node = (rs_node){.id = id};
    memset(topology->distance[index], DEFAULT_DISTANCE, RS_MAX_NODES);
    topology->distance[index][index] = RS_LOCAL_DISTANCE;
    rs_ids cpus;
    if (!rs_sysfs_node_cpus(tree, id, &cpus) || !rs_sysfs_node_memory(tree, node) ||
        !rs_sysfs_distances(tree, id, topology->distance[index]))
        return false;

    for (uint32_t cpu = rs_ids_next(&cpus, 0); cpu < RS_MAX_IDS; cpu = rs_ids_next(&cpus, cpu + 1)) {
        if (topology->cpu_node[cpu] != RS_NO_PLACE)
            return rs_sysfs_fail(tree, "%s lists CPU %u in both node%d and node%d", tree->nodes, cpu,
                                 topology->nodes[topology->cpu_node[cpu]].id, id);
        topology->cpu_node[cpu] = index;
    }
    if (!topology->foreign) {
        rs_ids_intersect(&cpus, &allowed->cpus);
        node->has_memory &= rs_ids_has(&allowed->nodes, (uint32_t)id);
    }
    node->cpu_count = rs_ids_count(&cpus);
    if (node->cpu_count)
        add_domain(topology, &cpus, index);
    return true;
}

static bool find_homes(rs_topology *topology, rs_sysfs *tree) {
    bool is_home[RS_MAX_NODES] = {0};
    for (uint32_t from = 0; from < topology->node_count; from++) {
        const uint8_t *distance = topology->distance[from];
        uint8_t home = topology->nodes[from].has_memory ? (uint8_t)from : RS_NO_PLACE;
        for (uint32_t to = 0; to < topology->node_count; to++) {
            if (topology->nodes[to].has_memory && (home == RS_NO_PLACE || distance[to] < distance[home]))
                home = (uint8_t)to;
        }
        if (home == RS_NO_PLACE)
            return rs_sysfs_fail(tree, "no node in %s has usable memory", tree->nodes);
        topology->nodes[from].home = home;
        is_home[home] |= topology->nodes[from].cpu_count > 0;
    }
    for (uint32_t node = 0; node < topology->node_count; node++) {
        if (is_home[node])
            topology->homes[topology->home_count++] = (uint8_t)node;
    }
    return topology->home_count > 0 || rs_sysfs_fail(tree, "no node in %s has a usable CPU", tree->nodes);
}

/* Adds up a node's caches. If the node is the only one with CPUs, they take its place as domains. */
static void read_caches(rs_topology *topology, rs_sysfs *tree, rs_domain whole, bool alone) {
    rs_ids left = whole.cpus;
    if (alone)
        topology->domain_count = 0;
    for (uint32_t cpu; (cpu = rs_ids_next(&left, 0)) < RS_MAX_IDS;) {
        rs_ids sharers;
        uint64_t bytes = 0;
        if (!rs_sysfs_last_cache(tree, cpu, &sharers, &bytes))
            break;
        rs_ids_intersect(&sharers, &left);
        /* A cache of one CPU is no place for a group, and is what some hypervisors report for all. */
        if (alone && rs_ids_count(&sharers) > 1 && topology->domain_count < RS_MAX_NODES)
            add_domain(topology, &sharers, whole.node);
        topology->nodes[whole.node].cache_bytes += bytes;
        for (size_t i = 0; i < RS_COUNT(left.words); i++)
            left.words[i] &= ~sharers.words[i];
    }
    topology->domains_are_caches = alone && topology->domain_count > 1;
    if (alone && !topology->domains_are_caches) {
        topology->domain_count = 0;
        add_domain(topology, &whole.cpus, whole.node);
    }
}

/* Samples come from this machine's CPUs. They keep their numbers in a foreign tree if that reaches as many
 * domains as they can; otherwise they are dealt out to the domains in equal runs. */
static void stand_in(rs_topology *topology, const rs_ids *cpus) {
    uint32_t count = rs_ids_count(cpus);
    uint32_t reachable = count < topology->domain_count ? count : topology->domain_count;
    uint64_t reached = 0;
    bool all_listed = true;
    for (uint32_t cpu = rs_ids_next(cpus, 0); cpu < RS_MAX_IDS; cpu = rs_ids_next(cpus, cpu + 1)) {
        if (topology->cpu_domain[cpu] == RS_NO_PLACE)
            all_listed = false;
        else
            reached |= UINT64_C(1) << topology->cpu_domain[cpu];
    }
    if (all_listed && (uint32_t)__builtin_popcountll(reached) == reachable)
        return;
    for (uint32_t rank = 0, cpu = rs_ids_next(cpus, 0); rank < count; cpu = rs_ids_next(cpus, cpu + 1)) {
        uint8_t domain = (uint8_t)(rank++ * reachable / count);
        topology->cpu_domain[cpu] = domain;
        topology->cpu_node[cpu] = topology->domains[domain].node;
    }
}

/* A kernel built without NUMA, or a container without /sys, shows no nodes. */
static void assume_one_node(rs_topology *topology, const rs_allowed *allowed) {
    topology->node_count = topology->home_count = 1;
    topology->nodes[0] = (rs_node){.cpu_count = rs_ids_count(&allowed->cpus), .has_memory = true};
    topology->homes[0] = 0;
    topology->distance[0][0] = RS_LOCAL_DISTANCE;
    memset(topology->cpu_node, 0, sizeof topology->cpu_node);
    add_domain(topology, &allowed->cpus, 0);
}

bool rs_topology_read(rs_topology *topology, const char *root, bool foreign, const rs_allowed *allowed,
                      char *error, size_t error_size) {
    rs_sysfs tree = {.error = error, .error_size = error_size};
    error[0] = '\0';
    topology->foreign = foreign;
    topology->domains_are_caches = false;
    topology->node_count = topology->home_count = topology->domain_count = 0;
    memset(topology->cpu_node, RS_NO_PLACE, sizeof topology->cpu_node);
    memset(topology->cpu_domain, RS_NO_PLACE, sizeof topology->cpu_domain);
    if (!rs_sysfs_open(&tree, root)) {
        if (!foreign)
            assume_one_node(topology, allowed);
        return !foreign;
    }

    const rs_ids *ids = &tree.node_ids;
    if (rs_ids_count(ids) > RS_MAX_NODES)
        return rs_sysfs_fail(&tree, "%s has %u nodes; the limit is %d", tree.nodes, rs_ids_count(ids),
                             RS_MAX_NODES);
    for (uint32_t id = rs_ids_next(ids, 0); id < RS_MAX_IDS; id = rs_ids_next(ids, id + 1)) {
        if (!read_node(topology, &tree, (int)id, allowed))
            return false;
    }
    if (!find_homes(topology, &tree))
        return false;
    for (uint32_t i = 0, count = topology->domain_count; i < count; i++)
        read_caches(topology, &tree, topology->domains[i], count == 1);
    if (foreign)
        stand_in(topology, &allowed->cpus);
    return true;
}

bool rs_topology_check(const char *root, char *error, size_t error_size) {
    rs_topology *topology = calloc(1, sizeof *topology);
    if (!topology) {
        (void)snprintf(error, error_size, "no memory to read %s", root);
        return false;
    }
    bool good = rs_topology_read(topology, root, true, &(rs_allowed){0}, error, error_size);
    free(topology);
    return good;
}
