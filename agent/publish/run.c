#include "publish/run.h"

#include "text/long_names.h"

#include <string.h>

/* Arguments may hold secrets, so they are left out. A jar's path may hold spaces, but is the class path. */
static size_t main_length(const char *command, const char *class_path) {
    size_t length = class_path ? strlen(class_path) : 0;
    bool is_jar = length && strncmp(command, class_path, length) == 0 &&
                  (command[length] == ' ' || command[length] == '\0');
    return is_jar ? length : strcspn(command, " ");
}

static char *property(jvmtiEnv *jvmti, const char *name) {
    char *value = NULL;
    return (*jvmti)->GetSystemProperty(jvmti, name, &value) == JVMTI_ERROR_NONE ? value : NULL;
}

void rs_run_begin(rs_run *run, const rs_context *context, rs_options_writer *write_options) {
    *run = (rs_run){
        .options = context->options, .write_options = write_options, .process = rs_process_identify()};
    jvmtiEnv *jvmti = context->jvmti;
    char *command = property(jvmti, "sun.java.command");
    char *class_path = property(jvmti, "java.class.path");
    if (command)
        rs_name_copy_bytes(run->main, sizeof run->main, command, main_length(command, class_path));
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)command);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)class_path);
}
