/* Redirects the calls that one shared library makes to a function of another. */
#pragma once

/* Makes the loaded library with this file name call `to` for a symbol that it imports, if it calls `from` or
 * has yet to look the symbol up. So another tool's redirection stays. Other threads may be calling it
 * meanwhile. */
void rs_import_redirect(const char *file_name, const char *symbol, void *from, void *to);
