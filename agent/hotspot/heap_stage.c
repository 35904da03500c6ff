#include "stage.h"

const rs_stage rs_heap_stage = {0};
