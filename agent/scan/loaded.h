/* The loaded classes, whose mirrors and constants are roots. A class counts as live until the JVM unloads it.
 */
#pragma once

#include "scan/mark.h"
#include "stage.h"

/* Opens a zeroed mark. The caller's local frame holds the classes, and has room for a reference to each
 * thread besides. Returns NULL, or why it cannot; close the mark either way. */
const char *rs_mark_open_loaded(rs_context *context, rs_mark *mark, uint32_t workers, bool concurrent);
