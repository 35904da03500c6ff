/* Reads from the JVM how it lays out objects and classes. */
#pragma once

#include "mark/layout.h"

/* Valid once rs_layout_open has succeeded. */
extern rs_layout rs_heap_layout;

bool rs_layout_is_open(void);

typedef struct rs_special_klasses {
    uintptr_t mirror, soft, final;
    uintptr_t chunk; /* 0 without virtual threads */
} rs_special_klasses;

/* The steps of rs_layout_open, in their order. */
bool rs_layout_read_tables(void);
bool rs_layout_take_classes(const rs_special_klasses *special);
void rs_layout_set_open(void);

/* False unless a class is at this address. It uses safe reads. */
bool rs_shape_read(uintptr_t klass, rs_shape *shape);

/* The JVM's class for java.lang.Class itself. */
uintptr_t rs_mirror_class_klass(void);

rs_chunk rs_chunk_read(const rs_layout *layout, const char *object);
