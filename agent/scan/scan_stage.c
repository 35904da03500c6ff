#include "stage.h"

const rs_stage rs_scan_stage = {0};
