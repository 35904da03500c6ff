/* Moved to arch/address.h. */
#pragma once

#include "arch/address.h"
