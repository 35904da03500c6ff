/* Names the Java method behind a site, and remembers the answer. Only for the agent's thread. */
#pragma once

#include "jni/thread_records.h"

/* Equal names give the same pointer, which lasts until rs_pin_methods_clear. Empty if it cannot be told. */
const char *rs_pin_method(const rs_site *site);

void rs_pin_methods_clear(void);
