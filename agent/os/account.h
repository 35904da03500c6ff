/* The one account of all the memory that the agent takes. os/memory.h, os/sparse.h and malloc draw on it.
 * The agent holds at most half of what the machine and the container would have to spare without it.
 * Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* So much is always allowed for book-keeping, without which the agent could not say that memory is short. */
#define RS_BOOK_KEEPING_BYTES (UINT64_C(4) << 20)

/* False, and nothing is taken, if that would pass the limit. */
bool rs_account_take(uint64_t bytes);
void rs_account_give(uint64_t bytes);

/* The same for book-keeping. */
bool rs_account_take_small(uint64_t bytes);
void rs_account_give_small(uint64_t bytes);

/* Sets the limit from what there is to spare now. It reads some files. There is no limit before the first.
 * Returns what there is to spare. */
uint64_t rs_account_review(void);
void rs_account_set_limit(uint64_t bytes);

/* What can still be taken. */
uint64_t rs_account_room(void);
/* Whether the limit has fallen below what is held, so that whoever can give memory back should. */
bool rs_account_overdrawn(void);

uint64_t rs_account_held(void);
uint64_t rs_account_peak(void);
