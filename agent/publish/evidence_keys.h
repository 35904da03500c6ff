/* The keys that a finding's evidence can have, at any depth. A key has one unit, whatever the finding; the
 * viewer formats its value by that. Keep a key that is no longer written: older files have it. */
#pragma once

#include "publish/figure.h"

extern const rs_figure RS_EVIDENCE_KEYS[];
