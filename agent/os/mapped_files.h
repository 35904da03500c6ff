/* Which addresses of this process have a file behind them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef void rs_address_range_visitor(uintptr_t start, uintptr_t end, void *argument);

/* In rising order. False if the kernel does not tell. */
bool rs_visit_mapped_files(rs_address_range_visitor *visitor, void *argument);
