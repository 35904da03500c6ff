/* What HotSpot's own marking follows, and how each is followed here. "Reported" is by the JVM's heap walk, in
 * a scan that asks for it; what is reported is sure. What is guessed counts as doubtful.
 *
 * ROOT                                      JDK    HOW
 * JNI's global references                   all    reported, or sure: handles.c
 * the other strong storages: VM Global,     17-    sure: handles.c. They hold preallocated errors, primitive
 *   threads', JVMTI's, JVMCI's                     mirrors, archived objects and the pending references
 * Universe's and SystemDictionary's         8, 11  guessed: well_known.c
 *   variables, the pending references
 * the types of linked method handles; the   8, 11  reported; else not read: a few small objects
 *   manifests and domains of shared jars
 * protection domains of boot classes        8      their mirrors hold them too
 * inflated monitors' objects                8, 11  guessed if owned: well_known.c. Later they are weak
 * memory pools' and managers' beans         8, 11  the static fields of sun.management hold them too
 * the classes of JVMTI's breakpoints        8, 11  the debugger's agent has a global reference to each
 * a thread's object, its virtual thread,    all    sure: stacks.c. The report leaves out hidden threads
 *   its cache of scoped values
 * a mounted continuation and its chunk      21-    the thread's object leads to them
 * local variables of interpreted frames     all    reported, or guessed
 * operand stacks, monitors, parameters of   all    guessed always: JDK 8 reports no operands, and none
 *   native methods                                 reports monitors
 * compiled frames and saved registers       all    guessed always, by oop_maps.c where there is a map: the
 *                                                  report misses what a scalar-replaced object holds before
 *                                                  17, on a mounted virtual thread, and in a full heap
 * constants of code that is on a stack,     all    guessed, from the code's table and the frame's Method.
 *   the class of a running method                  Other compiled code keeps nothing alive
 * JNI's local references, in outer native   all    reported, and guessed always: the report leaves out the
 *   frames and pushed frames too                   compilers' threads
 * handle areas, pending exceptions,         all    guessed always
 *   results of calls into the JVM
 * lock stacks; privileged contexts          all    not read: a frame has each object too
 * what a thread dump, an early return or    all    not read unless it has a handle. It is held for moments,
 *   a queued JVMTI event has in hand               and was a thread's or a class's just before
 * locals that await a deoptimisation        all    reported; else the frame holds what they hold
 * the boot and built-in loaders' records;   all    sure, as unit 0: class_list.c
 *   every record without class unloading
 * records with no listed class              all    guessed: a loader that only delegates, or a new one
 * interned strings, JNI's weak references   all    weak: not followed
 *
 * EDGE
 * fields, injected ones too; elements       all    the class's runs; static fields from the mirror
 * instance or mirror to its loader's record all    units
 * a record to its loader, mirrors, modules, all    loader_data.c, read when the unit is reached, so classes
 *   constants and the loaders it depends on        that the JVM's list leaves out are covered
 * Reference.next                            all    a run, which description.c adds on JDK 8
 * Reference.discovered                      all    guessed, by the marker
 * referents                                 all    soft and final ones; in old builds of JDK 8, queued ones
 * a parked virtual thread's frames          21-    by the collector's map, or guessed. Its lock stack is in
 *                                                  them too
 * the constants of those that are compiled  21-    guessed, from each word that could be a return address
 */
#include "hotspot/roots.h"

#include "hotspot/class_list.h"
#include "hotspot/handles.h"
#include "hotspot/loader_data.h"
#include "hotspot/root_relay.h"
#include "hotspot/stacks.h"
#include "hotspot/well_known.h"

static bool is_open;

bool rs_roots_open(jobject global) {
    if (!is_open)
        is_open = rs_handles_open(global) && (rs_well_known_open() || rs_has_jvm_handles()) &&
                  rs_loader_data_open() && rs_stacks_open();
    return is_open;
}

void rs_visit_roots(const rs_root_query *query, bool guessed, rs_root_visitor *visitor, void *argument) {
    rs_root_relay jvm = {{.kind = RS_ROOT_JVM}, visitor, argument};
    rs_root_relay jni = {{.kind = RS_ROOT_JNI}, visitor, argument};
    if (guessed) {
        if (rs_guess_thread_roots(query, visitor, argument) && rs_guess_well_known(rs_relay_root, &jvm))
            rs_guess_unlisted_loaders(query->in_safepoint, visitor, argument);
    } else if (rs_visit_jvm_handles(rs_relay_root, &jvm) &&
               (query->reported || rs_visit_jni_globals(rs_relay_root, &jni))) {
        rs_visit_thread_objects(query, visitor, argument);
    }
}
