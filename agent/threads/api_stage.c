#include "stage.h"

const rs_stage rs_api_stage = {0};
