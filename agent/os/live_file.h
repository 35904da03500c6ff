/* The files that exist only while the agent runs: owner-only, in memory, and held open, so that the viewer
 * finds them in /proc/PID/fd. Each is locked, which tells them from those that dead JVMs left.
 * Functions that return false leave the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define RS_LIVE_PATH_SIZE 96

typedef struct rs_live_file {
    int fd; /* -1 while closed */
    bool anonymous;
    char path[RS_LIVE_PATH_SIZE]; /* where it can be opened, once it is revealed */
} rs_live_file;

/* Makes or checks this user's folder, and removes what dead JVMs left in it. Writes the path of a new pair
 * of files without their suffix, even on failure. Returns NULL, or why the folder cannot be used. */
const char *rs_live_prepare(char stem[RS_LIVE_PATH_SIZE]);

/* An anonymous file is in no folder. A named one has a draft's name until it is revealed. */
bool rs_live_create(rs_live_file *file, const char *stem, const char *suffix, bool anonymous);
bool rs_live_reveal(const rs_live_file *file);

/* False if its file system is full, so that a viewer could not leave a request in a control file there. */
bool rs_live_has_room(const rs_live_file *file);

/* Whether it still has this many bytes: somebody else may have truncated it. */
bool rs_live_is_intact(const rs_live_file *file, size_t bytes);

/* For a control file. Reading returns the number of bytes, which is 0 on failure too. */
size_t rs_live_read(int fd, void *into, size_t count, size_t offset);
bool rs_live_empty(int fd);

/* Gives back the memory behind a range, which then reads as zeros. */
void rs_live_discard(const rs_live_file *file, size_t offset, size_t count);

/* Removes and closes the file, if it is open. */
void rs_live_close(rs_live_file *file);
