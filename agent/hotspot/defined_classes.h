/* The classes that are loaded, dead or alive, from the JVM's records of its loaders. It takes no lock and
 * keeps no class alive; the reads are safe ones, and cost some microseconds for each class. For the agent's
 * thread. */
#pragma once

#include <stdbool.h>

typedef struct rs_class_visitor {
    void (*loader)(const char *loader_class, void *argument); /* each one that has defined a class */
    void (*defined)(const char *class_name, void *argument);
    void *argument;
} rs_class_visitor;

/* Leaves out the boot loader, and arrays. False if this JVM's records cannot be read. */
bool rs_visit_defined_classes(const rs_class_visitor *visitor);
