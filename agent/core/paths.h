/* Tries the paths that a request names. Only an attach is refused for them: an application must start even if
 * the disk for its agent's files is missing. */
#pragma once

#include "core/options.h"

/* False, with the reason in the request's message, if file= or log= was given and cannot be written. */
bool rs_paths_are_writable(rs_request *request);
