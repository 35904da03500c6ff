#include "hotspot/class_traits.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "hotspot/vmstructs.h"
#include "snapshot/common.h"

#include <fnmatch.h>

enum { PLUMBING = RS_TRAIT_INSIDES | RS_TRAIT_PLUMBING_STATICS, FIELD_ID_SHIFT = 2 };

/* The first pattern that matches counts. */
static const struct {
    const char *pattern;
    uint8_t flags;
} known[] = {
    {"java.util.concurrent.*Linked*$*", RS_TRAIT_INSIDES},
    {"java.util.concurrent.*Linked*", RS_TRAIT_INSIDES | RS_TRAIT_HEADS},
    {"java.util.concurrent.atomic.*", RS_TRAIT_INSIDES},
    {"java.util.concurrent.*Map*", RS_TRAIT_INSIDES},
    {"java.util.concurrent.*Set*", RS_TRAIT_INSIDES},
    {"java.util.concurrent.*List*", RS_TRAIT_INSIDES},
    {"java.util.concurrent.*Queue*", RS_TRAIT_INSIDES},
    {"java.util.*.*", 0},
    {"java.util.*Map*", RS_TRAIT_INSIDES},
    {"java.util.*Set*", RS_TRAIT_INSIDES},
    {"java.util.*List*", RS_TRAIT_INSIDES},
    {"java.util.*Queue*", RS_TRAIT_INSIDES},
    {"java.util.*Deque*", RS_TRAIT_INSIDES},
    {"java.util.*Collection*", RS_TRAIT_INSIDES},
    {"java.util.Hashtable*", RS_TRAIT_INSIDES},
    {"java.util.Properties*", RS_TRAIT_INSIDES},
    {"java.util.Vector*", RS_TRAIT_INSIDES},
    {"java.util.Optional", RS_TRAIT_INSIDES},
    {"java.util.KeyValueHolder", RS_TRAIT_INSIDES},
    {"java.lang.String", RS_TRAIT_INSIDES},
    {"java.lang.StringBuffer", RS_TRAIT_INSIDES},
    {"java.lang.AbstractStringBuilder", RS_TRAIT_INSIDES},
    {"java.lang.ThreadLocal$*", RS_TRAIT_INSIDES},
    {"java.lang.ref.Finalizer", PLUMBING},
    {"java.lang.ref.*", RS_TRAIT_INSIDES},
    {"java.lang.Class", RS_TRAIT_INSIDES},
    {"java.lang.ClassLoader", RS_TRAIT_INSIDES | RS_TRAIT_LOADER},
    {"java.math.Big*", RS_TRAIT_INSIDES},
    {"java.nio.DirectByteBuffer", RS_TRAIT_INSIDES | RS_TRAIT_DIRECT_BUFFER},
    {"java.nio.*Buffer*", RS_TRAIT_INSIDES},
    {"jdk.internal.vm.*", RS_TRAIT_INSIDES},
};

static ptrdiff_t super_offset = -1;

uint8_t rs_traits_of_name(const char *name) {
    if (strncmp(name, "java.", 5) != 0 && strncmp(name, "jdk.", 4) != 0)
        return 0;
    for (size_t i = 0; i < RS_COUNT(known); i++) {
        /* The literal start rules most patterns out, and quickly. */
        if (strncmp(name, known[i].pattern, strcspn(known[i].pattern, "*")) == 0 &&
            fnmatch(known[i].pattern, name, 0) == 0)
            return known[i].flags;
    }
    return 0;
}

/* HotSpot's id for an instance field is its offset, shifted past two tag bits. */
static uint32_t offset_of(JNIEnv *jni, jclass type, const char *name, const char *signature) {
    jfieldID field = type ? (*jni)->GetFieldID(jni, type, name, signature) : NULL;
    (*jni)->ExceptionClear(jni);
    return (uint32_t)((uintptr_t)field >> FIELD_ID_SHIFT);
}

void rs_class_traits_open(JNIEnv *jni, rs_layout *layout) {
    rs_fields_open();
    super_offset = rs_vm_offset("Klass", "_super");
    jclass buffer = (*jni)->FindClass(jni, "java/nio/DirectByteBuffer");
    (*jni)->ExceptionClear(jni);
    layout->buffer_viewed_offset = offset_of(jni, buffer, "att", "Ljava/lang/Object;");
    layout->buffer_capacity_offset =
        layout->buffer_viewed_offset ? offset_of(jni, buffer, "capacity", "I") : 0;
}

rs_class_traits rs_class_traits_read(uintptr_t klass) {
    char name[RS_NAME_SIZE];
    /* The JVM keeps one symbol for each name. */
    uintptr_t symbol = rs_klass_identity(klass);
    bool named = rs_symbol_text(symbol, name, sizeof name);
    for (char *slash = name; named && (slash = strchr(slash, '/'));)
        *slash = '.';
    return (rs_class_traits){.super = super_offset < 0 ? 0 : rs_follow(klass, super_offset),
                             .name_key = symbol ? symbol : klass,
                             .flags = named ? rs_traits_of_name(name) : 0};
}
