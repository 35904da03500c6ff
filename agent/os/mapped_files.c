#include "os/mapped_files.h"

#include "os/residence.h"

typedef struct relay {
    rs_address_range_visitor *visitor;
    void *argument;
} relay;

static void visit_mapping(rs_walk *walk, const rs_mapping *mapping, void *argument) {
    const relay *to = argument;
    (void)walk;
    if (mapping->backing == RS_BACKING_PRIVATE_FILE || mapping->backing == RS_BACKING_SHARED_FILE)
        to->visitor(mapping->start, mapping->end, to->argument);
}

bool rs_visit_mapped_files(rs_address_range_visitor *visitor, void *argument) {
    return !rs_walk_mappings(visit_mapping, &(relay){visitor, argument});
}
