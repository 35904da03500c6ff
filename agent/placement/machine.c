#include "placement/machine.h"

#include "os/affinity.h"
#include "os/pages.h"

#include <string.h>

bool rs_machine_probe(rs_machine *machine, const rs_options *options) {
    *machine = (rs_machine){0};
    memcpy(machine->root, options->topology, sizeof machine->root);
    if (!rs_allowed_read(&machine->allowed))
        return false;
    if (machine->root[0]) {
        machine->no_pages = "topology= describes another machine, so the kernel's nodes mean nothing in it";
    } else if (!(options->apply & RS_APPLY_MEMORY) && rs_system_calls_filtered()) {
        machine->no_pages = "a seccomp filter is in force and might answer move_pages by killing the JVM, "
                            "so the kernel is asked only under apply=memory";
    } else {
        rs_memory_policy policy = RS_MEMORY_DEFAULT;
        rs_ids nodes;
        if (rs_pages_policy(0, &policy, &nodes) && policy == RS_MEMORY_BOUND)
            rs_ids_intersect(&machine->allowed.nodes, &nodes);
        machine->interleaved = policy == RS_MEMORY_INTERLEAVED;
    }
    return true;
}

bool rs_machine_same(const rs_machine *a, const rs_machine *b) {
    return strcmp(a->root, b->root) == 0 && rs_ids_equal(&a->allowed.cpus, &b->allowed.cpus) &&
           rs_ids_equal(&a->allowed.nodes, &b->allowed.nodes);
}

bool rs_machine_topology(const rs_machine *machine, rs_topology *topology, char *error, size_t error_size) {
    bool foreign = machine->root[0];
    return rs_topology_read(topology, foreign ? machine->root : "/sys", foreign, &machine->allowed, error,
                            error_size);
}
