#include "advice/finders.h"

void rs_find_sharing(const rs_snapshot *snapshot, rs_findings *findings) {
    (void)snapshot;
    (void)findings;
}
