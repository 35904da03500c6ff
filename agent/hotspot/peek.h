/* Reads the fields of objects by name, while the application runs. All reads are safe ones, and an object may
 * have moved: check its epoch afterwards. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Remembers the offsets that were asked for. A zeroed one is empty; keep one only for a moment, since classes
 * are unloaded. */
typedef struct rs_peeker {
    struct {
        uintptr_t klass;
        const char *name;
        uint32_t answer;
    } known[256];
} rs_peeker;

/* Names must be literals. Each gives 0, or false, if there is no such object or field. */
uintptr_t rs_peek_reference(rs_peeker *peeker, uintptr_t object, const char *name);
bool rs_peek_number(rs_peeker *peeker, uintptr_t object, const char *name, size_t bytes, int64_t *value);

/* The target of the reference at an address. */
uintptr_t rs_peek_slot(uintptr_t slot);

/* The size of one of the JDK's collections that keep count; RS_UNKNOWN for anything else. */
int64_t rs_peek_entries(rs_peeker *peeker, uintptr_t object);

/* Whether memory still has an epoch, and nothing is on the move. */
bool rs_has_stayed(uintptr_t address, uint32_t epoch);

/* Whether a foreign segment is seen to have no memory of its own: it is closed, or views a buffer. */
bool rs_segment_is_void(uintptr_t segment, uint32_t epoch);

/* Forgets what that has remembered. Only one marking at a time may use the two. */
void rs_forget_segments(void);
