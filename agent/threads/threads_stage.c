#include "stage.h"

const rs_stage rs_threads_stage = {0};
