/* The labels of the first pass: the named fields along which an object was first reached, as a node of a
 * tree. A field cannot retain more than was first reached through it, so the tree tells which are worth
 * measuring.
 *
 * A label is twice a node's number for the objects that its field points at, and one more for those that lie
 * behind them in plumbing, such as the entries of a map. */
#pragma once

#include "mark/fields.h"

enum { RS_MAX_PATHS = 1 << 18 };

typedef struct rs_path {
    uint32_t parent, field;
    /* A field is on a path only once: crossing it again goes back to its node. So what is counted at this
     * ancestor, or below it, may have been reached through here. The node itself if there is none. */
    uint32_t recursion;
} rs_path;

/* Node 0 is the root, and a parent comes before its children. */
typedef struct rs_paths {
    rs_path *nodes;
    uint32_t count;
    rs_table table;
    rs_index steps; /* from a node and a field to 1 + the next node */
} rs_paths;

/* The workers keep so many bytes for each node. */
bool rs_paths_open(rs_paths *paths, size_t other_bytes);
void rs_paths_close(rs_paths *paths);

/* The label of what a field points at. The caller holds a lock. */
uint32_t rs_paths_cross(rs_paths *paths, rs_fields *fields, uint32_t label, uint32_t field);
