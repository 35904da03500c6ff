/* Redirects the calls that one shared library makes to a function of another. */
#pragma once

/* Makes the loaded library with this file name call another function in place of the one that it imports
 * under this symbol. Returns the value that would undo that, which may not be callable; NULL if nothing was
 * done. */
void *rs_import_replace(const char *file_name, const char *symbol, void *function);
