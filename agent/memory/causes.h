/* Looks into a resource while it rises: which threads or classes multiply, who starts those threads, and
 * whether the buffers or classes are alive. While nothing rises it does next to nothing. */
#pragma once

#include "snapshot/stage.h"

/* Once a second. */
void rs_causes_follow(rs_context *context);

void rs_causes_stop(rs_context *context);
