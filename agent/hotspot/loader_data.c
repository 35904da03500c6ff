#include "hotspot/loader_data.h"

#include "hotspot/fields.h"
#include "hotspot/handles.h"
#include "hotspot/layout.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

enum { WORD = sizeof(uintptr_t), MAX_RECORD = 256, MAX_BLOCKS = 1 << 18 };
/* JDK 8 exports only the loader, which the dependencies follow, and the link. These lie before the link. */
enum { HANDLES_BEFORE = 3 * WORD, CLASSES_BEFORE = 4 * WORD, ANONYMOUS_BEFORE = 5 * WORD - 2 };
/* Later, a record's first handles are those of the loader and of its unnamed module. */
enum { OWN_HANDLES = 2 };

static struct {
    const uintptr_t *newest;
    uintptr_t boot;
    ptrdiff_t next, classes, handles, loader, for_one_class;
    size_t bytes;
    ptrdiff_t record_of_class, mirror;
    bool mirrors_in_handles;
} known;

static bool has_handle(const rs_loader_data *data, uintptr_t handle) {
    uintptr_t block = data->handles;
    for (int i = 0; block && i < MAX_BLOCKS; i++) {
        if (handle - block < (uintptr_t)RS_BLOCK_HANDLES * WORD)
            return true;
        block = rs_word_at(block + offsetof(rs_handle_block, next));
    }
    return false;
}

/* The boot loader has a handle for java.lang.Class's mirror, or on JDK 8 for its resolved constants. */
static bool passes_self_check(void) {
    uintptr_t klass = rs_mirror_class_klass();
    uintptr_t handle = known.mirrors_in_handles
                           ? rs_follow(klass, known.mirror)
                           : rs_follow(rs_follow(klass, rs_vm_offset("InstanceKlass", "_constants")),
                                       rs_vm_offset("ConstantPool", "_resolved_references"));
    rs_loader_data boot;
    known.boot = rs_follow(klass, known.record_of_class);
    return rs_loader_data_read(known.boot, true, &boot) && has_handle(&boot, handle) &&
           rs_follow(rs_older_class(boot.newest), known.record_of_class) == known.boot;
}

bool rs_loader_data_open(void) {
    const rs_vm_field wanted[] = {{&known.next, "ClassLoaderData", "_next"},
                                  {&known.loader, "ClassLoaderData", "_class_loader"},
                                  {&known.record_of_class, "InstanceKlass", "_class_loader_data"},
                                  {&known.mirror, "Klass", "_java_mirror"}};
    known.newest = rs_vm_static("ClassLoaderDataGraph", "_head");
    known.bytes = rs_vm_size("ClassLoaderData");
    if (!known.newest || known.bytes > MAX_RECORD || !rs_vm_find(wanted, RS_COUNT(wanted)))
        return false;
    known.mirrors_in_handles = strcmp(rs_vm_field_type("Klass", "_java_mirror"), "oop") != 0;
    if (known.mirrors_in_handles) {
        known.classes = rs_vm_offset("ClassLoaderData", "_klasses");
        known.handles = known.classes - WORD;
        known.for_one_class =
            rs_vm_offset("ClassLoaderData", "_has_class_mirror_holder|_is_unsafe_anonymous|_is_anonymous");
    } else {
        known.classes = known.next - CLASSES_BEFORE;
        known.handles = known.next - HANDLES_BEFORE;
        known.for_one_class = known.next - ANONYMOUS_BEFORE;
    }
    return known.handles >= 0 && known.for_one_class >= 0 && passes_self_check();
}

uintptr_t rs_boot_loader_data(void) {
    return known.boot;
}

uintptr_t rs_newest_loader_data(void) {
    return RS_FIELD(uintptr_t, known.newest, 0);
}

uintptr_t rs_loader_data_slot(uintptr_t klass) {
    return klass + (uintptr_t)known.record_of_class;
}

uintptr_t rs_mirror_offset(void) {
    return known.mirrors_in_handles ? 0 : (uintptr_t)known.mirror;
}

/* A class has that link just before its record. */
uintptr_t rs_older_class(uintptr_t klass) {
    return rs_follow(klass, known.record_of_class - WORD);
}

bool rs_loader_data_read(uintptr_t address, bool careful, rs_loader_data *data) {
    _Alignas(uintptr_t) char copy[MAX_RECORD];
    if (!address || !rs_copy_from(copy, address, known.bytes, careful))
        return false;
    *data = (rs_loader_data){.next = RS_FIELD(uintptr_t, copy, known.next),
                             .newest = RS_FIELD(uintptr_t, copy, known.classes),
                             .handles = RS_FIELD(uintptr_t, copy, known.handles),
                             .for_one_class = copy[known.for_one_class] != 0};
    if (!known.mirrors_in_handles) {
        data->loader = RS_FIELD(uintptr_t, copy, known.loader);
        data->dependencies = RS_FIELD(uintptr_t, copy, known.loader + WORD);
    }
    return true;
}

bool rs_loader_data_visit(const rs_loader_data *data, bool careful, rs_address_visitor *visitor,
                          void *argument) {
    if ((data->loader && data->newest && !visitor(data->loader, argument)) ||
        (data->dependencies && !visitor(data->dependencies, argument)))
        return false;
    rs_handle_block block = {.next = data->handles};
    for (int i = 0; i < MAX_BLOCKS && block.next && rs_copy_from(&block, block.next, sizeof block, careful) &&
                    block.count <= RS_BLOCK_HANDLES;
         i++) {
        bool skips_own = known.mirrors_in_handles && !data->newest && !block.next;
        for (size_t k = skips_own ? OWN_HANDLES : 0; k < block.count; k++) {
            uintptr_t address = rs_root_in(block.handles[k], careful);
            if (address && !visitor(address, argument))
                return false;
        }
    }
    return true;
}
