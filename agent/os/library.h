/* Copies of this library in one process. */
#pragma once

/* If another copy was loaded before this one, its export of that name; otherwise NULL.
 * Either way the first copy then stays loaded, even if the JVM closes it after a failed attach. */
void *rs_earlier_copy(const char *symbol);
