#include "publish/table_agent.h"

#include "os/clock.h"
#include "os/workers.h"
#include "publish/keep_schedule.h"

#include <string.h>

static const char *const FEATURE_NAMES[] = {[RS_FEATURE_REGIONS] = "regions",
                                            [RS_FEATURE_SCAN] = "scan",
                                            [RS_FEATURE_SURVEY] = "survey",
                                            [RS_FEATURE_THREADS] = "threads",
                                            [RS_FEATURE_SAMPLING] = "sampling",
                                            [RS_FEATURE_FIELDS] = "fields",
                                            [RS_FEATURE_METHODS] = "methods",
                                            [RS_FEATURE_PINS] = "pins",
                                            [RS_FEATURE_NATIVES] = "natives",
                                            [RS_FEATURE_API] = "api",
                                            [RS_FEATURE_PAGES] = "pages",
                                            [RS_FEATURE_APPLY] = "apply",
                                            [RS_FEATURE_MIRROR] = "mirror",
                                            [RS_FEATURE_FILE] = "file",
                                            [RS_FEATURE_ALLOCATIONS] = "allocations"};
_Static_assert(RS_COUNT(FEATURE_NAMES) == RS_FEATURE_COUNT, "every feature has a name");

/* Arguments may hold secrets, so they are left out. A jar's path may hold spaces, but is the class path. */
static int main_length(const char *command, const char *class_path) {
    size_t length = class_path ? strlen(class_path) : 0;
    bool is_jar = length && strncmp(command, class_path, length) == 0 &&
                  (command[length] == ' ' || command[length] == '\0');
    return (int)(is_jar ? length : strcspn(command, " "));
}

static char *property(jvmtiEnv *jvmti, const char *name) {
    char *value = NULL;
    return (*jvmti)->GetSystemProperty(jvmti, name, &value) == JVMTI_ERROR_NONE ? value : NULL;
}

void rs_run_begin(rs_run *run, const rs_context *context, rs_options_writer *write_options) {
    *run = (rs_run){.options = context->options,
                    .write_options = write_options,
                    .state = "running",
                    .process = rs_process_identify()};
    jvmtiEnv *jvmti = context->jvmti;
    char *command = property(jvmti, "sun.java.command");
    char *class_path = property(jvmti, "java.class.path");
    if (command)
        (void)snprintf(run->main, sizeof run->main, "%.*s", main_length(command, class_path), command);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)command);
    (void)(*jvmti)->Deallocate(jvmti, (unsigned char *)class_path);
}

static const char *unless_empty(const char *text) {
    return text[0] ? text : NULL;
}

void rs_table_jvm(rs_json *json, const rs_snapshot *snapshot, const rs_run *run) {
    const rs_jvm *jvm = &snapshot->jvm;
    rs_json_object(json, NULL);
    rs_json_known(json, "pid", jvm->pid);
    rs_json_known(json, "start_ticks", run->process.start_ticks);
    rs_json_string(json, "boot_id", unless_empty(run->process.boot_id));
    rs_json_string(json, "pid_namespace", unless_empty(run->process.pid_namespace));
    rs_json_string(json, "version", unless_empty(jvm->version));
    rs_json_bool(json, "tested", jvm->tested);
    rs_json_string(json, "collector", unless_empty(jvm->collector_name));
    rs_json_known(json, "max_heap_bytes", jvm->max_heap_bytes ? (int64_t)jvm->max_heap_bytes : RS_UNKNOWN);
    rs_json_string(json, "main", unless_empty(run->main));
    rs_json_string(json, "state", run->state);
    rs_json_bool(json, "heap_nearly_full", rs_heap_nearly_full(snapshot));
    rs_json_bool(json, "out_of_memory", snapshot->out_of_memory.timestamp_ms);
    rs_json_end_object(json);
}

void rs_table_agent(rs_json *json, const rs_snapshot *snapshot, const rs_run *run) {
    (void)snapshot;
    rs_json_object(json, NULL);
    rs_json_string(json, "version", RS_VERSION);
    rs_json_ms(json, "cpu_ms", rs_thread_cpu_ns() + rs_workers_cpu_ns());
    rs_json_uint(json, "keep_period_ms", RS_QUIET_KEEP_NS / RS_MS);
    run->write_options(json, "options", run->options);
    rs_json_end_object(json);
}

void rs_table_features(rs_json *json, const rs_snapshot *snapshot) {
    rs_json_object(json, NULL);
    for (size_t i = 0; i < RS_FEATURE_COUNT; i++) {
        const char *reason = unless_empty(snapshot->features.reason[i]);
        rs_json_object(json, FEATURE_NAMES[i]);
        rs_json_bool(json, "available", !reason);
        rs_json_string(json, "reason", reason);
        rs_json_end_object(json);
    }
    rs_json_end_object(json);
}

void rs_table_out_of_memory(rs_json *json, const rs_snapshot *snapshot) {
    const rs_out_of_memory *error = &snapshot->out_of_memory;
    if (!error->timestamp_ms)
        return;
    rs_json_object(json, NULL);
    rs_json_known(json, "timestamp_ms", error->timestamp_ms);
    rs_json_string(json, "thread", unless_empty(error->thread));
    rs_json_array(json, "stack");
    for (uint32_t i = 0; i < error->depth; i++)
        rs_json_string(json, NULL, error->stack[i]);
    rs_json_end_array(json);
    rs_json_uint(json, "omitted_frames", error->omitted_frames);
    rs_json_end_object(json);
}
