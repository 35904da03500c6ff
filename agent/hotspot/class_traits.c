#include "hotspot/class_traits.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"
#include "snapshot/common.h"

#include <fnmatch.h>

enum { PLUMBING = RS_TRAIT_INSIDES | RS_TRAIT_PLUMBING_STATICS };

/* The first pattern that matches counts. */
static const struct {
    const char *pattern;
    uint8_t flags;
} known[] = {
    {"java.util.concurrent.ThreadPoolExecutor$Worker", RS_TRAIT_SERVES},
    {"java.util.concurrent.ForkJoinWorkerThread", RS_TRAIT_SERVES},
    {"java.util.TimerThread", RS_TRAIT_SERVES},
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
    {"java.lang.String", RS_TRAIT_INSIDES | RS_TRAIT_STRING},
    {"java.lang.StringBuffer", RS_TRAIT_INSIDES},
    {"java.lang.AbstractStringBuilder", RS_TRAIT_INSIDES},
    {"java.lang.ThreadLocal$*", RS_TRAIT_INSIDES},
    {"java.lang.ref.Finalizer", PLUMBING},
    {"java.lang.ref.*", RS_TRAIT_INSIDES},
    {"java.lang.Class", RS_TRAIT_INSIDES},
    {"java.lang.ClassLoader", RS_TRAIT_INSIDES},
    {"java.math.Big*", RS_TRAIT_INSIDES},
    {"java.nio.*Buffer*", RS_TRAIT_INSIDES},
    {"jdk.internal.foreign.*", RS_TRAIT_INSIDES},
    {"jdk.internal.vm.*", RS_TRAIT_INSIDES},
};

/* The fields are in the order that mark/description.h gives. */
static const struct {
    const char *class_name;
    rs_role role;
    const char *fields[RS_ROLE_FIELDS];
} roles[] = {
    {"java.lang.ClassLoader", RS_ROLE_LOADER, {NULL}},
    {"java.util.zip.Deflater", RS_ROLE_DEFLATER, {NULL}},
    {"java.util.zip.Inflater", RS_ROLE_INFLATER, {NULL}},
    {"java.lang.Thread", RS_ROLE_THREAD, {"eetop"}},
    {"java.lang.ThreadLocal$ThreadLocalMap$Entry", RS_ROLE_LOCAL_ENTRY, {"value"}},
    {"java.nio.DirectByteBuffer", RS_ROLE_BUFFER, {"capacity", "address", "att", "segment", "fd", "cleaner"}},
    {"jdk.internal.foreign.NativeMemorySegmentImpl", RS_ROLE_SEGMENT, {"min", "length"}},
    {"jdk.internal.foreign.MappedMemorySegmentImpl", RS_ROLE_MAPPED_SEGMENT, {"min", "length"}},
};

static uint8_t flags_of(const char *name) {
    for (size_t i = 0; i < RS_COUNT(known); i++) {
        /* The literal start rules most patterns out, and quickly. */
        if (strncmp(name, known[i].pattern, strcspn(known[i].pattern, "*")) == 0 &&
            fnmatch(known[i].pattern, name, 0) == 0)
            return known[i].flags;
    }
    return 0;
}

static void find_role(uintptr_t klass, const char *name, rs_class_traits *traits) {
    for (size_t i = 0; i < RS_COUNT(roles); i++) {
        if (strcmp(name, roles[i].class_name) != 0)
            continue;
        traits->role = roles[i].role;
        for (size_t k = 0; k < RS_ROLE_FIELDS && roles[i].fields[k]; k++)
            traits->offsets[k] = (uint16_t)rs_field_offset(klass, roles[i].fields[k]);
    }
}

rs_class_traits rs_class_traits_read(uintptr_t klass) {
    char name[RS_NAME_SIZE];
    /* The JVM keeps one symbol for each name. */
    uintptr_t symbol = rs_klass_identity(klass);
    bool named = rs_symbol_text(symbol, name, sizeof name);
    for (char *slash = name; named && (slash = strchr(slash, '/'));)
        *slash = '.';
    rs_class_traits traits = {.super = rs_super_klass(klass), .name_key = symbol ? symbol : klass};
    if (named && (strncmp(name, "java.", 5) == 0 || strncmp(name, "jdk.", 4) == 0)) {
        traits.flags = flags_of(name);
        find_role(klass, name, &traits);
    }
    return traits;
}
