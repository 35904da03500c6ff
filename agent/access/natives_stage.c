#include "stage.h"

const rs_stage rs_natives_stage = {0};
