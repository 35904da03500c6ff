/* All that the marker knows of a heap. hotspot/description.h fills one in for the JVM; tests make their own.
 * Any worker may call the functions, inside a safepoint or beside the application. */
#pragma once

#include "mark/layout.h"

typedef enum rs_root_kind {
    RS_ROOT_JVM,    /* the JVM's own */
    RS_ROOT_CLASS,  /* a class's mirror or constants, or a handle of its loader's */
    RS_ROOT_THREAD, /* a running thread's java.lang.Thread */
    RS_ROOT_STACK,  /* in a thread's frames, local handles or monitors */
    RS_ROOT_JNI     /* a global reference */
} rs_root_kind;

typedef struct rs_root {
    uintptr_t address;
    rs_root_kind kind;
    uintptr_t owner; /* the thread or the class; 0 for none */
} rs_root;

/* Both return false to end the visit. */
typedef bool rs_root_visitor(const rs_root *root, void *argument);
typedef bool rs_address_visitor(uintptr_t address, void *argument);

/* A run of the heap with one use. Objects lie from bottom to top. */
typedef struct rs_heap_range {
    uintptr_t bottom, top, end;
    bool young;            /* the next collection is likely to move it */
    bool starts_humongous; /* one object starts at its bottom, and has whole regions to itself */
} rs_heap_range;

typedef void rs_range_visitor(const rs_heap_range *range, void *argument);

/* The classes that the JVM unloads together form a unit, and live while any one's mirror or instance does.
 * Unit 0 has those that are never unloaded. */
typedef struct rs_loaded_class {
    uintptr_t klass;
    uint32_t unit;
} rs_loaded_class;

enum {
    RS_TRAIT_INSIDES = 1, /* the instance fields that it declares are plumbing, and are not named */
    RS_TRAIT_PLUMBING_STATICS = 2,
    RS_TRAIT_SERVES = 4, /* those that it declares lead from a thread back to what it works for */
    RS_TRAIT_HEADS = 8,  /* its instances, and its subclasses', hold the heads of lists: see watched.h */
    RS_TRAIT_STRING = 16,
};

/* What a class's instances mean to the holders. Subclasses inherit it. */
typedef enum rs_role {
    RS_ROLE_NONE,
    RS_ROLE_LOADER,
    RS_ROLE_DEFLATER,
    RS_ROLE_INFLATER,
    RS_ROLE_THREAD,
    RS_ROLE_LOCAL_ENTRY, /* in a thread's map of locals: a weak reference to a ThreadLocal, with its value */
    RS_ROLE_BUFFER,      /* a direct one */
    RS_ROLE_SEGMENT,     /* a foreign one */
    RS_ROLE_MAPPED_SEGMENT,
    RS_ROLES
} rs_role;

/* The fields that a role needs, as places in rs_class_traits.offsets. */
enum {
    RS_BUFFER_CAPACITY,
    RS_BUFFER_ADDRESS,
    RS_BUFFER_VIEWED,
    RS_BUFFER_SEGMENT,
    RS_BUFFER_FILE,
    RS_BUFFER_CLEANER,
    RS_ROLE_FIELDS
};
enum { RS_SEGMENT_ADDRESS, RS_SEGMENT_BYTES };
enum { RS_THREAD_NATIVE = 0, RS_LOCAL_VALUE = 0 };

typedef struct rs_class_traits {
    uintptr_t super;   /* 0 for none */
    uint64_t name_key; /* the same for classes of one name */
    uint8_t flags;
    uint8_t role;                     /* rs_role */
    uint16_t offsets[RS_ROLE_FIELDS]; /* 0 for a field that this JDK does not have */
} rs_class_traits;

typedef struct rs_heap_description {
    rs_layout layout;
    uintptr_t base;
    uint64_t span;       /* every object lies in base .. base + span */
    uint64_t capacity;   /* the most that can be in use */
    unsigned unit_shift; /* the collector's own region size */
    uint32_t regions;

    void (*visit_ranges)(rs_range_visitor *visitor, void *argument);
    int (*region_at)(uintptr_t address); /* -1 for none */
    /* Changes when a pause begins and when it ends, and is odd during one. */
    uint64_t (*pause_count)(void);
    /* Whether each object has one address until the next pause. It brings the ranges and epochs up to date.
     */
    bool (*settled)(void);
    uint32_t (*epoch)(int region);           /* changes whenever the region's contents may have moved */
    uint32_t (*epoch_at)(uintptr_t address); /* the same for the collector's own region or page */

    /* NULL unless references are coloured: the address behind one, or 0. With careful it may use only safe
     * reads. */
    uintptr_t (*uncolour)(uintptr_t reference, bool careful);
    /* Visits each heap address that some part of a word of a stack could stand for. */
    bool (*visit_stack_word)(uintptr_t word, bool careful, rs_address_visitor *visitor, void *argument);
    /* NULL where frames have no return addresses. Compiled code keeps its constants while a frame runs it. */
    bool (*is_code)(uintptr_t word);
    void (*visit_constants)(uintptr_t pc, rs_address_visitor *visitor, void *argument);
    rs_chunk (*read_chunk)(const rs_layout *layout, const char *object);

    /* False unless a class is at this address. It writes the class's runs of reference fields, inherited ones
     * too, and fails if there are more than room. */
    bool (*read_class)(uintptr_t klass, rs_shape *shape, rs_field_run *runs, size_t room);
    rs_class_traits (*read_traits)(uintptr_t klass);
    /* After a pass: whether a foreign segment, in memory of that epoch, is seen to have no memory of its own.
     */
    bool (*segment_is_void)(uintptr_t segment, uint32_t epoch);

    const rs_loaded_class *classes;
    size_t class_count;
    uint32_t unit_count;
    void *units; /* for visit_unit */
    /* Visits the roots that a unit has while it lives. */
    void (*visit_unit)(const void *units, uint32_t unit, bool careful, rs_root_visitor *visitor,
                       void *argument);
} rs_heap_description;
