#include "hotspot/defined_classes.h"

#include "hotspot/fields.h"
#include "hotspot/handles.h"
#include "hotspot/loader_data.h"
#include "hotspot/objects.h"
#include "hotspot/vmstructs.h"
#include "snapshot/common.h"

/* Loaders and classes together. It also ends a walk that has strayed into freed records. */
enum { MOST_STEPS = 300000 };

static void visit_loader(uintptr_t address, const rs_class_visitor *visitor) {
    rs_object loader;
    char name[RS_NAME_SIZE];
    if (rs_object_at(address, &loader) && rs_klass_name(loader.klass, name, sizeof name))
        visitor->loader(name, visitor->argument);
}

bool rs_visit_defined_classes(const rs_class_visitor *visitor) {
    if (!rs_boot_loader_data() && !rs_loader_data_open())
        return false;
    ptrdiff_t handle_at = rs_vm_offset("ClassLoaderData", "_class_loader");
    rs_loader_data data;
    int steps = 0;
    for (uintptr_t record = rs_newest_loader_data();
         steps++ < MOST_STEPS && record != rs_boot_loader_data() && rs_loader_data_read(record, true, &data);
         record = data.next) {
        if (data.newest && !data.for_one_class)
            visit_loader(data.loader ? data.loader : rs_root_at(rs_follow(record, handle_at), true), visitor);
        char name[RS_NAME_SIZE];
        for (uintptr_t klass = data.newest; klass && steps++ < MOST_STEPS; klass = rs_older_class(klass)) {
            if (rs_klass_name(klass, name, sizeof name) && name[0] != '[')
                visitor->defined(name, visitor->argument);
        }
    }
    return true;
}
