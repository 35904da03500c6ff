#include "threads/selection.h"

rs_filter rs_named_threads;
rs_filter rs_chosen_threads;
