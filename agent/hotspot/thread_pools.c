#include "hotspot/thread_pools.h"

#include "hotspot/java_thread.h"
#include "os/memory.h"
#include "text/hash.h"
#include "text/java_names.h"

/* Returns the pool's number, or 0. */
static uint32_t enter(rs_thread_pools *pools, rs_index *by_thread, uintptr_t native,
                      const char pool[RS_NAME_SIZE]) {
    /* Of 24 bits, to fit in an edge. */
    uint32_t key = (uint32_t)(rs_mix(rs_hash_text(pool)) >> 40) | 1;
    uint32_t *place = native ? rs_index_place(&pools->places, key) : NULL;
    uint32_t *number = place ? rs_index_place(by_thread, native) : NULL;
    if (place && !*place) {
        *place = (uint32_t)pools->places.count;
        memcpy(pools->names[*place], pool, RS_NAME_SIZE);
    }
    return number ? *number = key : 0;
}

/* "pool-*-thread-*" for "pool-2-thread-*": each leaked executor has a pool of its own. */
static void name_family(char *pool) {
    char *end = pool;
    for (const char *next = pool; *next;) {
        size_t digits = end > pool && end[-1] == '-' ? strspn(next, "0123456789") : 0;
        digits = next[digits] == '.' ? 0 : digits; /* an address or a version */
        *end++ = digits ? '*' : *next;
        next += digits ? digits : 1;
    }
    *end = '\0';
}

static void add_thread(JNIEnv *jni, jthread thread, rs_thread_pools *pools) {
    char name[RS_NAME_SIZE];
    char pool[RS_NAME_SIZE];
    rs_java_thread_name(jni, thread, name, sizeof name);
    rs_pool_name(name, pool, sizeof pool);
    uintptr_t native = rs_java_thread_behind(jni, thread);
    enter(pools, &pools->by_thread, native, pool);
    name_family(pool);
    uint32_t family = enter(pools, &pools->families, native, pool);
    uint32_t *size = family ? rs_index_place(&pools->sizes, family) : NULL;
    if (size)
        ++*size;
}

void rs_thread_pools_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_thread_pools *pools) {
    jthread *threads = NULL;
    jint count = 0;
    if ((*jvmti)->GetAllThreads(jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return;
    pools->capacity = 2 * (size_t)count + 1;
    pools->names = rs_reserve(pools->capacity * sizeof *pools->names);
    for (jint i = 0; i < count; i++) {
        if (pools->names)
            add_thread(jni, threads[i], pools);
        (*jni)->DeleteLocalRef(jni, threads[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
}

void rs_thread_pools_free(rs_thread_pools *pools) {
    rs_index_clear(&pools->by_thread);
    rs_index_clear(&pools->families);
    rs_index_clear(&pools->sizes);
    rs_index_clear(&pools->places);
    rs_release(pools->names, pools->capacity * sizeof *pools->names);
    *pools = (rs_thread_pools){0};
}

uint32_t rs_pool_of_thread(const rs_thread_pools *pools, uintptr_t thread) {
    return thread ? rs_index_get(&pools->by_thread, thread) : 0;
}

uint32_t rs_family_of_thread(const rs_thread_pools *pools, uintptr_t thread) {
    return rs_index_get(&pools->families, thread);
}

uint32_t rs_pool_size(const rs_thread_pools *pools, uint32_t family) {
    return rs_index_get(&pools->sizes, family);
}

const char *rs_pool_text(const rs_thread_pools *pools, uint32_t pool) {
    uint32_t place = pool ? rs_index_get(&pools->places, pool) : 0;
    return place ? pools->names[place] : "other threads";
}
