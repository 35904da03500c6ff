#include "core/paths.h"

#include "os/kept_file.h"
#include "os/log.h"

#include <stdio.h>

static bool accept_unless(const char *problem, const char *key, const char *path, rs_request *request) {
    if (problem)
        (void)snprintf(request->message, sizeof request->message, "bad option %s: cannot write %.1000s: %s",
                       key, path, problem);
    return !problem;
}

static const char *file_problem(const char *pattern) {
    char path[PATH_MAX];
    return rs_kept_path(path, pattern) ? rs_kept_try(path) : "the path is too long";
}

/* The log comes last, since trying it creates it. */
bool rs_paths_are_writable(rs_request *request) {
    const char *file = request->options.file;
    const char *log = request->options.log;
    return accept_unless(request->names_file && file[0] ? file_problem(file) : NULL, "file", file, request) &&
           accept_unless(request->names_log ? rs_log_try(log) : NULL, "log", log, request);
}
