/* JNI's weak references, read in place. Asking JNI would keep the object alive through a concurrent marking.
 */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* One load. Only for a reference that nobody deletes meanwhile. */
bool rs_weak_is_cleared(jweak reference);

/* Safe reads, so the reference may have been deleted; the heap must be settled. 0 if it is cleared. */
uintptr_t rs_weak_address(jweak reference);
