#include "hotspot/thread_pools.h"

#include "hotspot/java_thread.h"
#include "os/memory.h"
#include "text/hash.h"
#include "text/java_names.h"

static void add_thread(JNIEnv *jni, jthread thread, rs_thread_pools *pools, rs_index *by_name) {
    char name[RS_NAME_SIZE];
    char pool[RS_NAME_SIZE];
    rs_java_thread_name(jni, thread, name, sizeof name);
    rs_pool_name(name, pool, sizeof pool);
    uintptr_t native = rs_java_thread_behind(jni, thread);
    uint32_t *number = native ? rs_index_place(by_name, rs_hash_text(pool) | 1) : NULL;
    uint32_t *place = number ? rs_index_place(&pools->by_thread, native) : NULL;
    if (number && !*number) {
        *number = (uint32_t)by_name->count;
        memcpy(pools->names[*number], pool, sizeof pool);
    }
    if (place)
        *place = *number;
}

void rs_thread_pools_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_thread_pools *pools) {
    jthread *threads = NULL;
    jint count = 0;
    if ((*jvmti)->GetAllThreads(jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return;
    rs_index by_name = {0};
    pools->capacity = (size_t)count + 1;
    pools->names = rs_reserve(pools->capacity * sizeof *pools->names);
    for (jint i = 0; i < count; i++) {
        if (pools->names)
            add_thread(jni, threads[i], pools, &by_name);
        (*jni)->DeleteLocalRef(jni, threads[i]);
    }
    rs_index_clear(&by_name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
}

void rs_thread_pools_free(rs_thread_pools *pools) {
    rs_index_clear(&pools->by_thread);
    rs_release(pools->names, pools->capacity * sizeof *pools->names);
    *pools = (rs_thread_pools){0};
}

uint32_t rs_pool_of_thread(const rs_thread_pools *pools, uintptr_t thread) {
    return thread ? rs_index_get(&pools->by_thread, thread) : 0;
}

const char *rs_pool_text(const rs_thread_pools *pools, uint32_t pool) {
    return pool ? pools->names[pool] : "other threads";
}
