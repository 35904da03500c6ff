#include "advice/live_step.h"

#include "advice/wording.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void rs_append_live_step(rs_finding *finding, const char *later, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(finding->live_step, sizeof finding->live_step, format, arguments);
    va_end(arguments);
    finding->later_step = later;
    RS_APPEND(finding->action, "%s", finding->live_step);
}

/* It is looked for, since another finding may have had the action rewritten. */
bool rs_write_later_action(const rs_finding *finding, char *text, size_t size) {
    const char *step = finding->live_step[0] ? strstr(finding->action, finding->live_step) : NULL;
    if (step)
        (void)snprintf(text, size, "%.*s%s%s", (int)(step - finding->action), finding->action,
                       finding->later_step, step + strlen(finding->live_step));
    return step != NULL;
}
