#include "snapshot/application.h"

#include "snapshot/common.h"
#include "text/pattern.h"

#include <stdio.h>
#include <string.h>

bool rs_belongs_to_jdk(const char *name) {
    static const char *const packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    for (size_t i = 0; i < RS_COUNT(packages); i++) {
        if (strncmp(name, packages[i], strlen(packages[i])) == 0)
            return true;
    }
    return false;
}

bool rs_is_application(const rs_application *application, const char *member) {
    char class_name[RS_NAME_SIZE];
    const char *dot = strrchr(member, '.');
    if (!dot || member[0] == '.')
        return false;
    (void)snprintf(class_name, sizeof class_name, "%.*s", (int)(dot - member), member);
    /* "stack of pool-1" */
    if (strchr(class_name, ' '))
        return false;
    if (!application->known)
        return !rs_belongs_to_jdk(class_name);
    return (application->unnamed_package && !strchr(class_name, '.')) ||
           rs_pattern_matches(application->pattern, class_name);
}
