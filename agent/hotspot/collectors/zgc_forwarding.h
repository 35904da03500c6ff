/* Looks up where ZGC has moved an object. Private to hotspot/, and safe on any thread. */
#pragma once

#include "hotspot/collectors/zgc_pages.h"

/* The object's new offset in the heap, plus the heap's base; 0 if the table has none. With careful it uses
 * safe reads. */
uintptr_t rs_z_forwarded(const rs_z_forwarding *table, uintptr_t offset, bool careful);

/* Between these two, safe reads go through a few MiB of copies, instead of each being a system call. */
void rs_z_forwarding_keep_copies(void);
void rs_z_forwarding_drop_copies(void);
