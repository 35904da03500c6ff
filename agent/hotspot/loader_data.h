/* The JVM's record of a class loader, or of one hidden or anonymous class: its classes are unloaded together,
 * and its handles are roots until then. Reads are safe ones unless careful is false, which it may be only
 * while one of the classes is kept loaded. Private to hotspot/. */
#pragma once

#include "mark/description.h"

typedef struct rs_loader_data {
    uintptr_t next;   /* in the list of all, newest first */
    uintptr_t newest; /* of its classes; 0 for none */
    uintptr_t handles;
    uintptr_t loader, dependencies; /* on JDK 8; later they are among the handles */
    bool for_one_class;
} rs_loader_data;

/* Finds the layout, and proves it on the boot loader's record. */
bool rs_loader_data_open(void);

uintptr_t rs_boot_loader_data(void);
uintptr_t rs_newest_loader_data(void);

/* Where a class has the address of its record. */
uintptr_t rs_loader_data_slot(uintptr_t klass);

bool rs_loader_data_read(uintptr_t address, bool careful, rs_loader_data *data);

/* Visits the loader, its modules, the loaders that it has linked to, and its classes' resolved constants; and
 * their mirrors, unless rs_mirror_offset is set. A record without classes yields neither the loader nor its
 * unnamed module, since nothing says that they are alive. Returns false if the visitor has ended the visit.
 */
bool rs_loader_data_visit(const rs_loader_data *data, bool careful, rs_address_visitor *visitor,
                          void *argument);

/* Where a class has the address of its mirror, on JDK 8; 0 where mirrors are in handles. */
uintptr_t rs_mirror_offset(void);

/* The next older class of the same record, or 0. */
uintptr_t rs_older_class(uintptr_t klass);
