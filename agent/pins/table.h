/* Turns the hooks' records into the snapshot's pin rows. Only for the agent's thread, but for
 * rs_pin_table_thread_ended. */
#pragma once

#include "pins/timeline.h"
#include "snapshot/snapshot.h"

/* What the table reads. */
typedef struct rs_pin_sources {
    rs_thread_records *records;
    rs_timeline *timeline;
    double tick_ns;
} rs_pin_sources;

/* False without memory. */
bool rs_pin_table_open(void);
/* Forgets every row. */
void rs_pin_table_clear(uint32_t records_used);
void rs_pin_table_close(uint32_t records_used);

/* Just before the record of a thread is ended. */
void rs_pin_table_thread_ended(uint32_t record, const char *name);

/* Takes in long sections and ended threads, and flags the regions of the objects held now. */
void rs_pin_table_refresh(const rs_pin_sources *sources, rs_snapshot *snapshot);

/* Fills the snapshot's rows. Their impact covers between half a window and a whole one. */
void rs_pin_table_digest(const rs_pin_sources *sources, uint64_t window_ns, rs_snapshot *snapshot);
