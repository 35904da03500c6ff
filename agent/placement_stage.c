#include "stage.h"

const rs_stage rs_placement_stage = {0};
