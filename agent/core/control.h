/* The control file, where the viewer leaves a line "request ID OPTIONS" and finds "ok ID MESSAGE" or
 * "error ID MESSAGE" in its place. Viewers take turns through a lock that the agent never waits for. */
#pragma once

#include "core/options.h"

#define RS_CONTROL_ID_LENGTH 64

typedef struct rs_control_request {
    char id[RS_CONTROL_ID_LENGTH + 1];
    /* One byte over the limit, so that the parser sees a longer string to be too long. */
    char options[RS_OPTIONS_MAX_LENGTH + 2];
} rs_control_request;

/* Whether the file holds a whole request. */
bool rs_control_read(int fd, rs_control_request *request);

/* Does nothing if the request has been withdrawn, or replaced by another. */
void rs_control_answer(int fd, const char *id, bool accepted, const char *message);
