/* JNI's weak references, read in place. Asking JNI would keep the object alive through a concurrent marking.
 */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* One load. Only for a reference that nobody deletes meanwhile. */
bool rs_weak_is_cleared(jweak reference);
