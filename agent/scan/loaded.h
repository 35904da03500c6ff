/* The loaded classes, whose mirrors and constants are roots. The JVM unloads the classes of one owner
 * together, so they are roots together: from the start if they are the boot loader's, and otherwise once a
 * mirror or an instance of one of them has been reached. */
#pragma once

#include "mark/mark.h"
#include "snapshot/stage.h"

/* Opens a zeroed mark. The caller's local frame holds the classes, and has room for a reference to each
 * thread besides. Returns NULL, or why it cannot; close the mark either way. */
const char *rs_mark_open_loaded(rs_context *context, rs_mark *mark, uint32_t workers, bool concurrent);

/* Inside a safepoint: marks the roots of mark->loaded[first .. end). */
void rs_mark_loaded(rs_worker *worker, size_t first, size_t end);

/* Inside a safepoint, with the queues idle: marks the roots of the owners that have been reached since the
 * last call. Returns whether there were any. */
bool rs_mark_reached_owners(rs_worker *worker);
