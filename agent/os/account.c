#include "os/account.h"

#include "os/limits.h"

#include <stdatomic.h>

static _Atomic uint64_t limit = UINT64_MAX;
static _Atomic uint64_t held, peak;
static _Atomic uint64_t held_small; /* a part of held */

static bool take_up_to(uint64_t bytes, uint64_t most) {
    uint64_t before = held;
    do {
        if (before > most || bytes > most - before)
            return false;
    } while (!atomic_compare_exchange_weak(&held, &before, before + bytes));
    uint64_t highest = peak;
    while (highest < before + bytes && !atomic_compare_exchange_weak(&peak, &highest, before + bytes)) {
    }
    return true;
}

bool rs_account_take(uint64_t bytes) {
    return take_up_to(bytes, limit);
}

void rs_account_give(uint64_t bytes) {
    held -= bytes;
}

bool rs_account_take_small(uint64_t bytes) {
    bool allowed = bytes <= RS_BOOK_KEEPING_BYTES && held_small + bytes <= RS_BOOK_KEEPING_BYTES;
    bool taken = take_up_to(bytes, allowed ? UINT64_MAX : limit);
    held_small += taken ? bytes : 0;
    return taken;
}

void rs_account_give_small(uint64_t bytes) {
    held_small -= bytes;
    held -= bytes;
}

uint64_t rs_account_review(void) {
    uint64_t spare = rs_spare_memory();
    limit = spare == UINT64_MAX ? UINT64_MAX : (spare + held) / 2;
    return spare;
}

void rs_account_set_limit(uint64_t bytes) {
    limit = bytes;
}

uint64_t rs_account_room(void) {
    uint64_t most = limit;
    uint64_t now = held;
    return most > now ? most - now : 0;
}

bool rs_account_overdrawn(void) {
    return held > limit;
}

uint64_t rs_account_held(void) {
    return held;
}

uint64_t rs_account_peak(void) {
    return peak;
}
