/* Name patterns: globs joined by '+', where a leading '!' excludes and a backslash quotes the next character.
 */
#pragma once

#include <stdbool.h>

/* NULL if the pattern is well formed, otherwise what is wrong with it. */
const char *rs_pattern_check(const char *pattern);

/* An empty pattern matches nothing; one that only excludes matches every other name. */
bool rs_pattern_matches(const char *pattern, const char *name);
