#include "advice/finders.h"

void rs_find_pinning(const rs_snapshot *snapshot, rs_findings *findings) {
    (void)snapshot;
    (void)findings;
}
