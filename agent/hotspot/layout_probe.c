#include "hotspot/layout_probe.h"

#include "hotspot/fields.h"
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/objects.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { ATTEMPTS = 16 };
/* HotSpot's id for an instance field is its offset, shifted past two tag bits. */
enum { FIELD_ID_SHIFT = 2 };

/* False if a mirror may have moved between the read of its address and that of its field. */
static bool read_klasses(JNIEnv *jni, const jclass *mirrors, size_t count, uintptr_t *found) {
    rs_read reads[RS_KLASSES_AT_ONCE];
    uint32_t offset = rs_heap_layout.mirror_klass_offset;
    uint64_t pauses = rs_heap_pause_count();
    /* A call into the JVM waits for a pause to end, and brings this thread's handles up to date. Until
     * then, a concurrent collector leaves them pointing at memory that it may have used again. */
    (*jni)->DeleteLocalRef(jni, (*jni)->NewLocalRef(jni, mirrors[0]));
    for (size_t i = 0; i < count; i++)
        reads[i] = (rs_read){&found[i], rs_handle_address(mirrors[i]) + offset, sizeof *found, false};
    rs_read_batch(reads, count);
    bool still = pauses % 2 == 0 && pauses == rs_heap_pause_count();
    for (size_t i = 0; still && i < count; i++)
        still = reads[i].done && reads[i].from == rs_handle_address(mirrors[i]) + offset;
    return still;
}

/* A JVM that thrashes leaves less time between its pauses than all of them take, so the pieces shrink. */
bool rs_klasses_of(JNIEnv *jni, const jclass *mirrors, size_t count, uintptr_t *found) {
    size_t piece = count;
    size_t done = 0;
    for (int failures = 0; done < count && failures < ATTEMPTS;) {
        piece = piece < count - done ? piece : count - done;
        if (read_klasses(jni, &mirrors[done], piece, &found[done])) {
            done += piece;
            failures = 0;
        } else {
            piece = (piece + 1) / 2;
            failures++;
        }
    }
    return done == count;
}

uintptr_t rs_klass_of(JNIEnv *jni, jclass mirror) {
    uintptr_t klass = 0;
    return rs_klasses_of(jni, &mirror, 1, &klass) ? klass : 0;
}

static uintptr_t find_klass(JNIEnv *jni, const char *name) {
    jclass found = rs_vm_boot_class(jni, name);
    return found ? rs_klass_of(jni, found) : 0;
}

static uint32_t field_offset(JNIEnv *jni, const char *class_name, const char *name, const char *signature) {
    jclass holder = rs_vm_boot_class(jni, class_name);
    jfieldID field = holder ? (*jni)->GetFieldID(jni, holder, name, signature) : NULL;
    (*jni)->ExceptionClear(jni);
    return (uint32_t)((uintptr_t)field >> FIELD_ID_SHIFT);
}

static bool read_classes(JNIEnv *jni, rs_layout *layout) {
    rs_special_klasses klasses = {.mirror = find_klass(jni, "java/lang/Class"),
                                  .soft = find_klass(jni, "java/lang/ref/SoftReference"),
                                  .final = find_klass(jni, "java/lang/ref/FinalReference")};
    layout->referent_offset = field_offset(jni, "java/lang/ref/Reference", "referent", "Ljava/lang/Object;");
    layout->reference_next_offset =
        field_offset(jni, "java/lang/ref/Reference", "next", "Ljava/lang/ref/Reference;");
    layout->reference_discovered_offset =
        field_offset(jni, "java/lang/ref/Reference", "discovered", "Ljava/lang/ref/Reference;");
    if (rs_vm_size("InstanceStackChunkKlass")) {
        const char *chunk = "jdk/internal/vm/StackChunk";
        klasses.chunk = find_klass(jni, chunk);
        layout->chunk_words_offset = field_offset(jni, chunk, "size", "I");
        layout->chunk_sp_offset = field_offset(jni, chunk, "sp", "I");
        layout->chunk_flags_offset = rs_injected_field_offset(klasses.chunk, "flags");
        if (!klasses.chunk || !layout->chunk_words_offset || !layout->chunk_sp_offset)
            return false;
    }
    return rs_layout_take_classes(&klasses) && layout->referent_offset && layout->reference_next_offset &&
           layout->reference_discovered_offset;
}

/* A mirror must read as one, and String must have its one reference field where JNI says it is. */
static bool passes_self_check(JNIEnv *jni) {
    jclass string = rs_vm_boot_class(jni, "java/lang/String");
    uint32_t value = field_offset(jni, "java/lang/String", "value", "[B");
    value = value ? value : field_offset(jni, "java/lang/String", "value", "[C");
    rs_object mirror = {0};
    rs_shape shape = {0};
    rs_field_run run = {0};
    return string && rs_object_at(rs_handle_address(string), &mirror) && mirror.mirror &&
           rs_shape_read(rs_klass_of(jni, string), &shape) && shape.run_count == 1 &&
           rs_read_safely(&run, shape.runs, sizeof run) && run.offset == value && run.count == 1;
}

const char *rs_layout_open(JNIEnv *jni) {
    if (rs_layout_is_open())
        return NULL;
    const char *obstacle = rs_safe_reads_obstacle();
    if (obstacle)
        return obstacle;
    if (!rs_layout_read_tables())
        return "this JVM does not describe its object layout";
    for (int attempt = 0; attempt < ATTEMPTS && !rs_layout_is_open(); attempt++) {
        if ((*jni)->PushLocalFrame(jni, 32) != JNI_OK)
            break;
        if (read_classes(jni, &rs_heap_layout) && passes_self_check(jni))
            rs_layout_set_open();
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    return rs_layout_is_open() ? NULL : "the object layout failed its self-check";
}
