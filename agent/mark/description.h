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
    /* Subclasses inherit these. */
    RS_TRAIT_HEADS = 8, /* its instances hold the heads of lists: see watched.h */
    RS_TRAIT_LOADER = 16,
    RS_TRAIT_DIRECT_BUFFER = 32,
    RS_INHERITED_TRAITS = RS_TRAIT_HEADS | RS_TRAIT_LOADER | RS_TRAIT_DIRECT_BUFFER
};

typedef struct rs_class_traits {
    uintptr_t super;   /* 0 for none */
    uint64_t name_key; /* the same for classes of one name */
    uint8_t flags;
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

    const rs_loaded_class *classes;
    size_t class_count;
    uint32_t unit_count;
    void *units; /* for visit_unit */
    /* Visits the roots that a unit has while it lives. */
    void (*visit_unit)(const void *units, uint32_t unit, bool careful, rs_root_visitor *visitor,
                       void *argument);
} rs_heap_description;
