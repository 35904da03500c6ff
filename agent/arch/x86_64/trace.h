/* Moved to arch/trace.h. */
#pragma once

#include "arch/trace.h"
