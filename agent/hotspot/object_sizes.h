/* Bounds on HotSpot's objects that hold for every release and flag, for code that must size a buffer or rule
 * an address out before it knows the class. */
#pragma once

/* Every object starts at a multiple of this, at least. */
#define RS_OBJECT_ALIGNMENT 8
/* The mark word and the class; and with an array's length too. */
#define RS_LONGEST_HEADER 16
#define RS_LONGEST_ARRAY_HEADER 24
/* How far into a java.lang.Class its static fields are sought. */
#define RS_LARGEST_MIRROR 65536
