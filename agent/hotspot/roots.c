#include "hotspot/roots.h"

#include "hotspot/collectors/zgc_colours.h"

void rs_visit_roots(const rs_root_query *query, bool guessed, rs_root_visitor *visitor, void *argument) {
    if (!guessed)
        rs_roots_of_jvm(rs_relay_root, &(rs_root_relay){{.kind = RS_ROOT_JVM}, visitor, argument});
    if (query->reported)
        return;
    if (!guessed)
        rs_roots_of_jni(rs_relay_root, &(rs_root_relay){{.kind = RS_ROOT_JNI}, visitor, argument});
    rs_roots_of_threads(query->own_thread, guessed, visitor, argument);
}

/* ZGC updates stacks lazily, and frees dead pages beside a safepoint. */
bool rs_can_guess_roots(void) {
    return !rs_references_are_coloured();
}
