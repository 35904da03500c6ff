/* Turns the hooks' records into the snapshot's pin rows. Only for the agent's thread, but for
 * rs_ledger_thread_ended. */
#pragma once

#include "access/pins_timeline.h"
#include "snapshot.h"

/* What the ledger reads. */
typedef struct rs_pin_sources {
    rs_holders *holders;
    rs_timeline *timeline;
    double tick_ns;
} rs_pin_sources;

/* False without memory. */
bool rs_ledger_open(void);
/* Forgets every row. */
void rs_ledger_clear(uint32_t holders_used);
void rs_ledger_close(uint32_t holders_used);

/* Just before the record of a thread is ended. */
void rs_ledger_thread_ended(uint32_t holder, const char *name);

/* Takes in long sections and ended threads, and flags the regions of the objects held now. */
void rs_ledger_refresh(const rs_pin_sources *sources, rs_snapshot *snapshot);

/* Fills the snapshot's rows. Their impact covers between half a window and a whole one. */
void rs_ledger_digest(const rs_pin_sources *sources, uint64_t window_ns, rs_snapshot *snapshot);
