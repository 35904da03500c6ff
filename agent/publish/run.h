/* What the tables tell of this run of the JVM and the agent, beyond the snapshot. */
#pragma once

#include "os/process.h"
#include "snapshot/stage.h"
#include "text/json.h"

/* Writes an object with every option's value. */
typedef void rs_options_writer(rs_json *json, const char *key, const rs_options *options);

typedef enum rs_run_state { RS_RUNNING, RS_STOPPED, RS_EXITED } rs_run_state;

typedef struct rs_run {
    const rs_options *options;
    rs_options_writer *write_options;
    rs_run_state state;
    rs_process process;
    char main[RS_NAME_SIZE];
} rs_run;

/* Texts of the jvm table, by which a counter file is known to be the record of a full heap or container. */
#define RS_SAW_OUT_OF_MEMORY "\"out_of_memory\":true"
#define RS_DIED_NEARLY_FULL "\"state\":\"running\",\"heap_nearly_full\":true"
#define RS_DIED_IN_FULL_CONTAINER "\"container_nearly_full\":true,\"state\":\"running\""
/* The first becomes the second in a record that is otherwise not written again. */
#define RS_STATE_RUNNING "\"state\":\"running\",\"heap_nearly_full\""
#define RS_STATE_EXITED "\"state\":\"exited\" ,\"heap_nearly_full\""

void rs_run_begin(rs_run *run, const rs_context *context, rs_options_writer *write_options);
