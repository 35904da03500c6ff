#include "stage.h"

const rs_stage rs_sampling_stage = {0};
