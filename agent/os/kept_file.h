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

/* NULL, or why nothing could be saved there. It leaves nothing behind. */
const char *rs_kept_try(const char *path);

/* Whether it is a counter file that holds a text of under 64 bytes. */
bool rs_kept_contains(const char *path, const char *text);

/* Overwrites a text with one of the same length, in a counter file that holds the sign too. Both are of under
 * 64 bytes. Any other file is left alone. */
void rs_kept_amend(const char *path, const char *sign, const char *text, const char *new_text);

/* Renames the file, on the same terms as rs_kept_save replaces one. */
const char *rs_kept_move(const char *path, const char *to);
