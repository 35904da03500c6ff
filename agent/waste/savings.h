/* From the sums of a finished pass to the bytes that each cure would free. */
#pragma once

#include "snapshot/waste.h"
#include "waste/meter.h"

typedef void rs_field_namer(const void *context, const rs_field *field, char name[RS_NAME_SIZE]);

/* Fills in zeroed figures, but for their time and quality. False if memory has run out. */
bool rs_sum_savings(const rs_meter *meter, const rs_mark *mark, rs_field_namer *name, const void *context,
                    rs_waste_figures *figures);
