/* The JVM's -XX flags. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The value of a boolean or integer flag, or otherwise if this JVM has none of that name. */
int64_t rs_flag(const char *name, int64_t otherwise);

/* Whether the value came from the command line, the environment or a flags file. */
bool rs_flag_set_by_user(const char *name);

/* Whether the last word on a boolean flag among the JVM's arguments was -XX:+NAME, whatever the JVM made of
 * it. */
bool rs_flag_asked_for(const char *name);

/* Changes an integer flag. Only meaningful in Agent_OnLoad, before the JVM has acted on it. */
bool rs_flag_write(const char *name, int64_t value);
