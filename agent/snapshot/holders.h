/* Who holds the memory. A field retains the bytes that would become unreachable if it were null in every live
 * object, and the running methods that use them had returned. The figures nest, so they do not add up. */
#pragma once

#include "snapshot/allocations.h"

#define RS_MAX_HOLDERS 256
#define RS_HOLDER_CLASSES 5
#define RS_HOLDER_PATH 12
#define RS_MAX_SHARED 8
#define RS_SHARED_NAMES 3
#define RS_HOLDER_INSTANCES 10
#define RS_HOLDER_SITES 3

typedef enum rs_holder_kind {
    RS_HOLDER_STATIC,
    RS_HOLDER_FIELD,
    RS_HOLDER_STACK, /* of all the threads of one pool */
    RS_HOLDER_JNI,
    RS_HOLDER_SOFT,      /* all soft references together */
    RS_HOLDER_FINALIZER, /* the objects that wait for their finalizer */
    RS_HOLDER_THREADS    /* the running threads of one pool, by the fields of their Thread objects */
} rs_holder_kind;

typedef struct rs_holder_class {
    char name[RS_NAME_SIZE]; /* as Class.getName() gives it */
    uint64_t objects, bytes;
} rs_holder_class;

/* One object's field. */
typedef struct rs_holder_instance {
    uint64_t bytes;  /* that it alone retains */
    int64_t entries; /* RS_UNKNOWN unless it refers to a collection */
    /* Where the object is while that memory keeps its epoch, and the field's offset. Never published. */
    uintptr_t owner;
    uint32_t epoch, offset;
} rs_holder_instance;

/* Where sampled objects that a holder retains were allocated. Its figures are of those objects alone, and its
 * stack begins at the application's first frame if it has one. Its texts last only until the next holders
 * come. */
typedef rs_allocation_site rs_holder_site;

typedef struct rs_holder_sites {
    rs_holder_site list[RS_HOLDER_SITES]; /* largest first */
    uint32_t count;
} rs_holder_sites;

typedef struct rs_holder {
    char name[RS_NAME_SIZE]; /* "com.shop.Cart.lines"; no two holders have the same */
    rs_holder_kind kind;
    uint64_t bytes, objects;
    uint64_t soft_bytes;   /* the part of bytes that only soft references keep */
    uint64_t native_bytes; /* of the direct buffers and foreign segments among them, each byte once */
    uint64_t mapped_bytes; /* of those that map files, resident or not */
    uint64_t loaders, deflaters, inflaters; /* among them */
    uint64_t threads;                       /* the Thread objects among them, which do not run */
    uint64_t instances; /* the live objects that have the field, null or not; a pool's threads; else 1 */
    uint64_t entries;   /* in all the collections that it refers to, if has_entries */
    bool has_entries;
    rs_holder_instance largest[RS_HOLDER_INSTANCES]; /* largest first; none unless they were told apart */
    uint32_t largest_count;
    char value_class[RS_NAME_SIZE]; /* of what the largest one refers to; empty if unknown */
    char pool[RS_NAME_SIZE];    /* for a ThreadLocal's field, the threads that have most of its values; else
                                   empty */
    char through[RS_NAME_SIZE]; /* for threads, the field of theirs that leads to most; else empty */
    rs_holder_sites sites;
    int32_t within; /* the smallest other holder that retains 99% of this one, or RS_UNKNOWN */
    char path[RS_HOLDER_PATH][RS_NAME_SIZE]; /* one way here from a root, without this holder */
    uint32_t path_length;
    rs_holder_class classes[RS_HOLDER_CLASSES]; /* largest first */
    uint32_t class_count;
    uint64_t regions[RS_MAX_REGIONS / 64]; /* a bit for each, while its contents have not moved */
} rs_holder;

/* What two or three fields retain together, and no fewer of them do. */
typedef struct rs_shared_holding {
    char names[RS_SHARED_NAMES][RS_NAME_SIZE]; /* the last is empty for two */
    uint64_t bytes, native_bytes;
    rs_holder_sites sites;
} rs_shared_holding;

typedef struct rs_holders {
    uint64_t number; /* rises with each result; 0 before the first, and then the rest is empty */
    rs_quality quality;
    int64_t timestamp_ms;
    int64_t sampled_ms;    /* the end of the allocation samples behind the sites; 0 if there were none */
    uint64_t live_bytes;   /* at that time */
    uint64_t unheld_bytes; /* what no single holder retains */
    uint64_t native_bytes, mapped_bytes; /* as in a holder, of all live objects */
    rs_holder *list; /* largest first, by bytes and native bytes together; one comes after the holder that it
                        is within */
    uint32_t count;
    rs_shared_holding shared[RS_MAX_SHARED]; /* largest first */
    uint32_t shared_count;
    char omitted[256]; /* what was left out at a limit; empty if nothing was */
} rs_holders;

/* The live class loaders of one class that define the same class names, where there are most of them. */
typedef struct rs_repeated_loaders {
    char loader_class[RS_NAME_SIZE];
    char example_class[RS_NAME_SIZE];   /* one that each of them defines; never a hidden or a generated one */
    uint32_t loaders;                   /* that define it; 0 if no name is defined twice */
    uint32_t shared_names;              /* that at least half as many of them define */
    uint32_t all_classes, live_classes; /* of every loader; the others wait to be unloaded */
} rs_repeated_loaders;

/* Objects that nothing but their pending finalizer keeps. */
typedef struct rs_finalizable {
    uint64_t objects;
    uint64_t bytes;                /* with all that they keep */
    char class_name[RS_NAME_SIZE]; /* of most of them; empty if there are none */
} rs_finalizable;
