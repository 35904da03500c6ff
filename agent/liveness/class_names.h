/* The classes and fields of a marking by name. Classes of one name in several loaders count as one. */
#pragma once

#include "hotspot/marking.h"

/* A zeroed one is ready for rs_class_names_open. */
typedef struct rs_class_names {
    const rs_mark *mark;
    uint32_t *first;  /* by class id: the id that stands for its name; 0 until it is asked for */
    uint32_t *copies; /* by that id: the classes that have been asked for */
    rs_index by_name;
} rs_class_names;

bool rs_class_names_open(rs_class_names *names, const rs_mark *mark);
void rs_class_names_close(rs_class_names *names);

/* The id that stands for all the classes of this one's name. */
uint32_t rs_class_by_name(rs_class_names *names, uint32_t id);

/* Writes the name as Class.getName() gives it. */
void rs_name_class(const rs_mark *mark, uint32_t id, char name[RS_NAME_SIZE]);

/* Such as "com.shop.Cart.lines" or "stack of main". The field may be that of an earlier marking. */
void rs_name_field(const rs_marking *marking, const rs_field *chosen, char name[RS_NAME_SIZE]);
