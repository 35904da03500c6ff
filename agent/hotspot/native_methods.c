#include "hotspot/native_methods.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"
#include "text/long_names.h"

#include <string.h>

#define ACC_STATIC 0x0008
#define ACC_NATIVE 0x0100
#define FIRST_WARNING_RELEASE 12
#define PLATFORM_LOADER "Ljdk/internal/loader/ClassLoaders$PlatformClassLoader;"
#define LONGEST_SYMBOL 65536
#define METHODS_AT_ONCE 128
#define ATTEMPTS 5

static struct {
    ptrdiff_t klass_name, methods, first_method, flags, const_method, constants, name_index, descriptor_index;
    const int *mirrored_klass;
    size_t method_bytes;
    bool found, proved;
} at;

static bool find_layout(void) {
    static const rs_vm_field wanted[] = {{&at.klass_name, "Klass", "_name"},
                                         {&at.methods, "InstanceKlass", "_methods"},
                                         {&at.first_method, "Array<Method*>", "_data"},
                                         {&at.flags, "Method", "_access_flags"},
                                         {&at.const_method, "Method", "_constMethod"},
                                         {&at.constants, "ConstMethod", "_constants"},
                                         {&at.name_index, "ConstMethod", "_name_index"},
                                         {&at.descriptor_index, "ConstMethod", "_signature_index"}};
    if (!at.found) {
        at.mirrored_klass = rs_vm_static("java_lang_Class", "_klass_offset");
        at.method_bytes = rs_vm_size("Method");
        at.found = rs_vm_find(wanted, RS_COUNT(wanted)) && at.mirrored_klass && at.method_bytes;
    }
    return at.found;
}

/* The collector may move the Class object under the read, which the name then shows. A hidden class's name
 * ends in a number that JVMTI spells in its own way, and a long one has a gap. */
static uintptr_t klass_of(JNIEnv *jni, jclass type, const char *signature) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        jobject fresh = (*jni)->NewLocalRef(jni, type);
        uintptr_t klass = rs_follow(rs_handle_address(fresh), *at.mirrored_klass);
        (*jni)->DeleteLocalRef(jni, fresh);
        char name[RS_NAME_SIZE];
        if (klass && rs_symbol_text(rs_follow(klass, at.klass_name), name, sizeof name) &&
            strncmp(name, signature + 1, strcspn(name, "+" RS_NAME_GAP)) == 0)
            return klass;
    }
    return 0;
}

static bool read_text(uintptr_t const_method, ptrdiff_t index_at, char *text, size_t size) {
    uint16_t index = 0;
    return rs_read_safely(&index, const_method + (uintptr_t)index_at, sizeof index) &&
           rs_constant_text(rs_follow(const_method, at.constants), index, text, size);
}

typedef struct walk {
    jclass type;
    const char *signature;
    rs_native_visitor *visit;
    void *argument;
} walk;

static bool visit_method(const walk *work, uintptr_t method, uint16_t flags) {
    char name[LONGEST_SYMBOL];
    char descriptor[LONGEST_SYMBOL];
    uintptr_t const_method = rs_follow(method, at.const_method);
    /* The code's address is kept in the word behind the Method. */
    void *code = (void *)rs_follow(method, (ptrdiff_t)at.method_bytes);
    if (!read_text(const_method, at.name_index, name, sizeof name) ||
        !read_text(const_method, at.descriptor_index, descriptor, sizeof descriptor))
        return false;
    if (code)
        work->visit(work->type,
                    &(rs_bound_native){work->signature, name, descriptor, flags & ACC_STATIC, code},
                    work->argument);
    return true;
}

static bool visit_methods(const walk *work, uintptr_t first, size_t count) {
    uintptr_t methods[METHODS_AT_ONCE];
    uint16_t flags[METHODS_AT_ONCE];
    rs_read reads[METHODS_AT_ONCE];
    if (!rs_read_safely(methods, first, count * sizeof *methods))
        return false;
    for (size_t i = 0; i < count; i++)
        reads[i] = (rs_read){&flags[i], methods[i] + (uintptr_t)at.flags, sizeof *flags, false};
    rs_read_batch(reads, count);
    for (size_t i = 0; i < count; i++)
        if (!reads[i].done || (flags[i] & ACC_NATIVE && !visit_method(work, methods[i], flags[i])))
            return false;
    return true;
}

static bool visit_class(const walk *work, uintptr_t klass) {
    uintptr_t methods = rs_follow(klass, at.methods);
    uint32_t count = 0;
    if (!methods || !rs_read_safely(&count, methods, sizeof count) || count > UINT16_MAX)
        return false;
    for (size_t done = 0; done < count; done += METHODS_AT_ONCE)
        if (!visit_methods(work, methods + (uintptr_t)at.first_method + done * sizeof methods,
                           count - done < METHODS_AT_ONCE ? count - done : METHODS_AT_ONCE))
            return false;
    return true;
}

bool rs_each_bound_native(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, rs_native_visitor *visit,
                          void *argument) {
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool read = signature[0] != 'L' ||
                visit_class(&(walk){type, signature, visit, argument}, klass_of(jni, type, signature));
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return read;
}

/* Either will do, since another tool may have wrapped one. */
static void check_known_method(jclass type, const rs_bound_native *method, void *argument) {
    static const char *const known[][3] = {{"holdsLock", "(Ljava/lang/Object;)Z", "JVM_HoldsLock"},
                                           {"currentThread", "()Ljava/lang/Thread;", "JVM_CurrentThread"}};
    (void)type;
    for (size_t i = 0; i < RS_COUNT(known); i++)
        *(bool *)argument |= method->is_static && strcmp(method->name, known[i][0]) == 0 &&
                             strcmp(method->descriptor, known[i][1]) == 0 &&
                             method->code == rs_vm_symbol(known[i][2]);
}

bool rs_native_methods_open(jvmtiEnv *jvmti, JNIEnv *jni) {
    if (at.proved || !find_layout())
        return at.proved;
    /* The caller is a plain Thread. FindClass would run the application's class loader. */
    jthread self = NULL;
    bool agrees = false;
    at.proved =
        (*jvmti)->GetCurrentThread(jvmti, &self) == JVMTI_ERROR_NONE && self &&
        rs_each_bound_native(jvmti, jni, (*jni)->GetObjectClass(jni, self), check_known_method, &agrees) &&
        agrees;
    return at.proved;
}

bool rs_rebinding_is_silent(jvmtiEnv *jvmti, JNIEnv *jni, int release, jclass type) {
    jobject loader = NULL;
    char *signature = NULL;
    if (release < FIRST_WARNING_RELEASE)
        return true;
    if ((*jvmti)->GetClassLoader(jvmti, type, &loader) != JVMTI_ERROR_NONE || !loader ||
        (*jvmti)->GetClassSignature(jvmti, (*jni)->GetObjectClass(jni, loader), &signature, NULL) !=
            JVMTI_ERROR_NONE)
        return false;
    bool platform = strcmp(signature, PLATFORM_LOADER) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return !platform;
}

bool rs_method_is_java(uintptr_t method) {
    uint16_t flags = 0;
    return find_layout() && rs_read_safely(&flags, method + (uintptr_t)at.flags, sizeof flags) &&
           !(flags & ACC_NATIVE);
}
