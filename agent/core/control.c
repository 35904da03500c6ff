#include "core/control.h"

#include "os/live_file.h"
#include "perfdata/writer.h"

#include <stdio.h>
#include <string.h>

#define REQUEST "request "

/* Reads "request ID", and returns the offset of what follows it; 0 if the file starts otherwise. */
static size_t read_id(int fd, char id[RS_CONTROL_ID_LENGTH + 1]) {
    char start[sizeof REQUEST + RS_CONTROL_ID_LENGTH + 1] = "";
    if (!rs_live_read(fd, start, sizeof start - 1, 0) || strncmp(start, REQUEST, strlen(REQUEST)) != 0)
        return 0;
    const char *digits = start + strlen(REQUEST);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!length || (digits[length] != ' ' && digits[length] != '\n'))
        return 0;
    memcpy(id, digits, length);
    id[length] = '\0';
    return strlen(REQUEST) + length + (digits[length] == ' ');
}

static bool is_waiting(int fd, const char *id) {
    char present[RS_CONTROL_ID_LENGTH + 1];
    return read_id(fd, present) && strcmp(present, id) == 0;
}

bool rs_control_read(int fd, rs_control_request *request) {
    size_t offset = fd < 0 ? 0 : read_id(fd, request->id);
    if (!offset)
        return false;
    size_t room = sizeof request->options - 1;
    size_t length = rs_live_read(fd, request->options, room, offset);
    char *end = memchr(request->options, '\n', length);
    if (!end && length < room)
        return false;
    *(end ? end : request->options + room) = '\0';
    /* The id again: another viewer may have written between the two reads. */
    return is_waiting(fd, request->id);
}

void rs_control_answer(int fd, const char *id, bool accepted, const char *message) {
    char line[sizeof "error  \n" + RS_CONTROL_ID_LENGTH + RS_MESSAGE_SIZE];
    (void)snprintf(line, sizeof line, "%s %s %s\n", accepted ? "ok" : "error", id, message);
    if (is_waiting(fd, id) && rs_live_empty(fd))
        (void)rs_write_at(fd, line, strlen(line), 0);
}
