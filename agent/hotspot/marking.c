#include "hotspot/marking.h"

#include "hotspot/description.h"
#include "hotspot/java_thread.h"
#include "mark/roots.h"
#include "mark/worker.h"
#include "os/account.h"

typedef struct pooled_visit {
    const rs_thread_pools *pools;
    rs_root_visitor *visitor;
    void *argument;
} pooled_visit;

static bool visit_pooled(const rs_root *root, void *argument) {
    const pooled_visit *visit = argument;
    uint32_t pool = root->kind == RS_ROOT_STACK ? rs_pool_of_thread(visit->pools, root->owner) : 0;
    return visit->visitor(&(rs_root){root->address, root->kind, pool}, visit->argument);
}

static void visit_roots(void *source, bool guessed, rs_root_visitor *visitor, void *argument) {
    const rs_marking *marking = source;
    for (size_t i = 0; !guessed && i < marking->reported.count; i++) {
        const rs_edge *kept = &marking->reported.list[i];
        if (!visitor(&(rs_root){kept->position, kept->kind, kept->label}, argument))
            return;
    }
    rs_visit_roots(&marking->query, guessed, visit_pooled,
                   &(pooled_visit){&marking->pools, visitor, argument});
}

static uint32_t family_of(void *source, uintptr_t thread) {
    return rs_family_of_thread(&((const rs_marking *)source)->pools, thread);
}

static bool keep(const rs_root *root, void *argument) {
    rs_marking *marking = argument;
    rs_edge kept = {.position = root->address, .kind = root->kind, .label = (uint32_t)root->owner};
    rs_worker_note(marking->mark.workers, &marking->reported, kept);
    return rs_worker_step(marking->mark.workers, 1);
}

bool rs_marking_take_reported(const rs_root *root, void *argument) {
    rs_marking *marking = argument;
    if (marking->mark.plan.with_holders)
        return visit_pooled(root, &(pooled_visit){&marking->pools, keep, marking});
    return rs_mark_root(root, marking->mark.workers);
}

const char *rs_marking_open(jvmtiEnv *jvmti, JNIEnv *jni, rs_marking *marking, rs_mark_plan plan) {
    marking->others_bytes = rs_account_held();
    const char *failure = rs_description_read(jvmti, jni, &marking->heap);
    if (failure)
        return failure;
    if (plan.with_holders)
        rs_thread_pools_read(jvmti, jni, &marking->pools);
    marking->query = (rs_root_query){.in_safepoint = !plan.concurrent, .own_thread = rs_java_thread_of(jni)};
    plan.visit_roots = visit_roots;
    plan.pool_of_thread = family_of;
    plan.roots = marking;
    return rs_mark_open(&marking->mark, &marking->heap, &plan) ? NULL : rs_ending_text(RS_MARK_OUT_OF_ROOM);
}

void rs_marking_close(rs_marking *marking) {
    rs_mark_close(&marking->mark);
    rs_edges_free(&marking->reported);
    rs_thread_pools_free(&marking->pools);
    rs_description_free(&marking->heap);
}

const char *rs_ending_text(rs_ending ending) {
    static const char *const texts[] = {
        [RS_MARK_OUT_OF_TIME] = "it ran out of time",
        [RS_MARK_OUT_OF_ROOM] = "it needed more memory than there is to spare",
        [RS_MARK_TOO_MANY_CLASSES] = "more classes were loaded meanwhile than it had room for",
        [RS_MARK_INTERRUPTED] = "it was stopped",
        [RS_MARK_STARTING_OVER] = "objects were moved or unlinked faster than it could follow them",
        [RS_MARK_INVALID] = "an object held a reference that led to no object"};
    return texts[ending];
}
