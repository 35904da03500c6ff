/* Copies of this library in one process. */
#pragma once

/* If another copy was loaded before this one, its export of that name; otherwise NULL. */
void *rs_earlier_copy(const char *symbol);
