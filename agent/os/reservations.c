#include "os/reservations.h"

#include <stdatomic.h>

enum { PLACES = 1024 };

/* Storing start takes a place, and storing bytes makes it visible. */
static struct {
    _Atomic uintptr_t start;
    _Atomic size_t bytes;
} places[PLACES];

void rs_reservations_add(const void *start, size_t bytes) {
    for (size_t i = 0; i < PLACES; i++) {
        uintptr_t empty = 0;
        if (!places[i].start && atomic_compare_exchange_strong(&places[i].start, &empty, (uintptr_t)start)) {
            places[i].bytes = bytes;
            return;
        }
    }
}

void rs_reservations_remove(const void *start) {
    for (size_t i = 0; start && i < PLACES; i++) {
        if (places[i].start == (uintptr_t)start) {
            places[i].bytes = 0;
            places[i].start = 0;
            return;
        }
    }
}

void rs_reservations_visit(void (*visitor)(uintptr_t start, size_t bytes, void *argument), void *argument) {
    for (size_t i = 0; i < PLACES; i++) {
        uintptr_t start = places[i].start;
        size_t bytes = places[i].bytes;
        if (bytes && start && start == places[i].start)
            visitor(start, bytes, argument);
    }
}
