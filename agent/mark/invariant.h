/* Checks of the marker's invariants. They stop the process only where REGIONSCOPE_ASSERT is set, as it is in
 * the tests: a user's JVM is never brought down for a figure. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

__attribute__((cold)) static inline void rs_invariant_broken(const char *file, int line, const char *text) {
    if (!getenv("REGIONSCOPE_ASSERT"))
        return;
    (void)fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, text);
    abort();
}

#define RS_INVARIANT(condition) ((condition) ? (void)0 : rs_invariant_broken(__FILE__, __LINE__, #condition))
