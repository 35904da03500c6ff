/* The agent's few messages: on stderr, in the file that log= names, or nowhere. Not for signal handlers. */
#pragma once

/* "stderr", "off" or a path. */
void rs_log_direct(const char *destination);

/* Writes "regionscope: ", the text and a newline, in one call. */
__attribute__((format(printf, 1, 2))) void rs_log(const char *format, ...);

/* The text of an errno value; safe on any thread, and valid until that thread's next call. */
const char *rs_error_text(int error);
