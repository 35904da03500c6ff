/* Makes a ranked list of findings speak with one voice. Pure. */
#pragma once

#include "snapshot/advice.h"

/* Puts what fills the heap before heap-pressure, which is its symptom, and that before findings about time
 * that are no graver. An action that another finding contradicts gives way to it. */
void rs_settle_precedence(rs_findings *findings);
