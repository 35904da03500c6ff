/* The agent's few messages: on stderr, in the file that log= names, or nowhere. Not for signal handlers. */
#pragma once

/* "stderr", "off" or a path. */
void rs_log_direct(const char *destination);

/* NULL, or why such a destination cannot be written. It creates the file. */
const char *rs_log_try(const char *destination);

/* Writes "regionscope: ", the text and a newline, in one call. */
__attribute__((format(printf, 1, 2))) void rs_log(const char *format, ...);

/* The outcome of a load or attach: as rs_log, unless the viewer has named a file to leave it in. */
__attribute__((format(printf, 1, 2))) void rs_reply(const char *format, ...);

/* An attach can only return a number, so the viewer starts its options with "reply=PATH", an empty file.
 * Sends replies there until rs_reply_end, and returns the rest of the options. */
const char *rs_reply_begin(const char *options);
void rs_reply_end(void);

/* The text of an errno value, in English. Safe on any thread. */
const char *rs_error_text(int error);
/* The same, but NULL for a lack of file descriptors, which says nothing of a path and may soon pass. */
const char *rs_lasting_error_text(int error);
