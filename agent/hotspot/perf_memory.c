#include "hotspot/perf_memory.h"

#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/process.h"
#include "perfdata/format.h"
#include "snapshot/common.h"

#include <stdlib.h>

#define SIZE_FLAG "PerfDataMemorySize"
#define FOLDER "/tmp" /* on Linux whatever java.io.tmpdir says */

enum {
    MIB = 1024 * 1024,
    LARGEST_SIZE = 2 * MIB,
    REGIONS_AIMED_AT = 2048,
    LARGEST_G1_DEFAULT = 32 * MIB,
    ROUNDING_REGIONS = 32,
    PART_OF_FREE_SPACE = 8, /* the file may take an eighth of it */
    /* The class library makes counters of its own as it is used, and an overflow drops them silently. */
    LEFT_FOR_THE_JVM = 6 * 1024
};

static struct {
    bool known;
    const char *obstacle;
    bool region_counters;
    void *top, *end; /* where the JVM keeps these two pointers */
    jobject perf;
    jmethodID create_long, create_byte_array;
} memory;

static long release_of(jvmtiEnv *jvmti) {
    char *text = NULL;
    if ((*jvmti)->GetSystemProperty(jvmti, "java.vm.specification.version", &text) != JVMTI_ERROR_NONE)
        return 0;
    long release = strtol(text, NULL, 10);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    return release;
}

uint32_t rs_perf_memory_expected_regions(jvmtiEnv *jvmti) {
    int64_t heap = rs_flag("MaxHeapSize", 0);
    int64_t region = MIB;
    if (rs_flag("UseShenandoahGC", 0)) {
        region = MIB / 4;
    } else if (rs_flag("UseSerialGC", 0) || rs_flag("UseParallelGC", 0) ||
               (rs_flag("UseG1GC", 0) && !rs_flag("G1HeapRegionSize", 0) && release_of(jvmti) >= 17)) {
        while (heap / region > REGIONS_AIMED_AT && region < LARGEST_G1_DEFAULT)
            region *= 2;
    }
    /* The JVM may yet round its heap up. */
    int64_t regions = heap / region + ROUNDING_REGIONS;
    return regions < RS_MAX_REGIONS ? (uint32_t)regions : RS_MAX_REGIONS;
}

/* The JVM writes every page of it at start-up, so it is no larger than needed. */
void rs_perf_memory_enlarge(size_t bytes) {
    static int64_t default_size;
    if (rs_flag_set_by_user(SIZE_FLAG) || !rs_flag("UsePerfData", 0) || rs_flag("PerfDisableSharedMem", 1))
        return;
    if (!default_size)
        default_size = rs_flag(SIZE_FLAG, 0);
    int64_t size = default_size + (int64_t)bytes;
    size = size < LARGEST_SIZE ? size : LARGEST_SIZE;
    /* If the file does not fit, the JVM warns on stdout and shares none of its counters. */
    if (rs_file_fits(FOLDER, (uint64_t)size, PART_OF_FREE_SPACE))
        (void)rs_flag_write(SIZE_FLAG, size);
}

static void look_up(void) {
    if (memory.known)
        return;
    memory.known = true;
    memory.top = rs_vm_static("PerfMemory", "_top");
    memory.end = rs_vm_static("PerfMemory", "_end");
    memory.region_counters = rs_flag("UseShenandoahGC", 0) && rs_flag("ShenandoahRegionSampling", 0);
    if (!rs_flag("UsePerfData", 0))
        memory.obstacle = "the JVM runs with -XX:-UsePerfData";
    else if (rs_flag("PerfDisableSharedMem", 0))
        memory.obstacle = "the JVM does not share its counters (-XX:+PerfDisableSharedMem)";
    else if (!memory.top || !memory.end)
        memory.obstacle = "the JVM does not describe its counter memory";
}

const char *rs_perf_memory_obstacle(void) {
    look_up();
    return memory.obstacle;
}

bool rs_perf_memory_has_region_counters(void) {
    look_up();
    return memory.region_counters;
}

const volatile void *rs_perf_memory_find(const char *name) {
    const void *const *start = rs_vm_static("PerfMemory", "_start");
    return start && *start ? rs_perf_find(*start, name) : NULL;
}

/* Appending entries from here would race with the JVM's own appends, so it is asked to make them. */
static bool find_perf(JNIEnv *jni) {
    jclass type = rs_vm_boot_class(jni, "jdk/internal/perf/Perf");
    type = type ? type : rs_vm_boot_class(jni, "sun/misc/Perf");
    if (!type)
        return false;
    memory.create_long =
        (*jni)->GetMethodID(jni, type, "createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;");
    if (!memory.create_long)
        return false;
    memory.create_byte_array =
        (*jni)->GetMethodID(jni, type, "createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;");
    /* The class has no state, so a bare instance does as well as the one behind its permission check. */
    jobject perf = memory.create_byte_array ? (*jni)->AllocObject(jni, type) : NULL;
    memory.perf = perf ? (*jni)->NewGlobalRef(jni, perf) : NULL;
    return memory.perf;
}

static jobject create(JNIEnv *jni, const char *name, size_t capacity) {
    jstring text = (*jni)->NewStringUTF(jni, name);
    if (!text)
        return NULL;
    if (!capacity)
        return (*jni)->CallObjectMethod(jni, memory.perf, memory.create_long, text, RS_PERF_VARIABLE,
                                        RS_PERF_UNITS_NONE, (jlong)0);
    jbyteArray empty = (*jni)->NewByteArray(jni, 1);
    return empty ? (*jni)->CallObjectMethod(jni, memory.perf, memory.create_byte_array, text,
                                            RS_PERF_VARIABLE, RS_PERF_UNITS_STRING, empty, (jint)capacity)
                 : NULL;
}

void *rs_perf_memory_add(JNIEnv *jni, const char *name, size_t capacity) {
    if (rs_perf_memory_obstacle())
        return NULL;
    uintptr_t room = RS_FIELD(uintptr_t, memory.end, 0) - RS_FIELD(uintptr_t, memory.top, 0);
    if (room < rs_perf_entry_size(name, capacity) + LEFT_FOR_THE_JVM)
        return NULL;
    void *value = NULL;
    if ((*jni)->PushLocalFrame(jni, 8) == JNI_OK) {
        jobject buffer = memory.perf || find_perf(jni) ? create(jni, name, capacity) : NULL;
        if (!(*jni)->ExceptionCheck(jni) && buffer)
            value = (*jni)->GetDirectBufferAddress(jni, buffer);
        (void)(*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    return value;
}
