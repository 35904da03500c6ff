#include "stage.h"

const rs_stage rs_pins_stage = {0};
