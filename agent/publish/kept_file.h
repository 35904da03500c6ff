/* The copy of the counter file that file= asks for. Each one is written beside its place and then renamed
 * into it, so the file there is whole whenever the JVM is killed. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Expands %p, %t and %%. False if the result does not fit. */
bool rs_kept_path(char path[PATH_MAX], const char *pattern);

/* Copies the first bytes of an open file. Returns NULL, or why it could not. Only an empty file or a counter
 * file is ever replaced, and no link is followed. */
const char *rs_kept_save(const char *path, int source, size_t bytes);
