#include "stage.h"

const rs_stage rs_scan_stage = {0};

#include "scan/scan.h"

const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns) {
    (void)context;
    (void)max_pause_ns;
    return "this build cannot scan";
}

void rs_scan_interrupt(void) {
}
