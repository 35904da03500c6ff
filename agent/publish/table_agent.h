/* The tables about the JVM and the agent itself. */
#pragma once

#include "os/process.h"
#include "snapshot/stage.h"
#include "text/json.h"

/* Writes an object with every option's value. */
typedef void rs_options_writer(rs_json *json, const char *key, const rs_options *options);

/* What they tell beyond the snapshot. */
typedef struct rs_run {
    const rs_options *options;
    rs_options_writer *write_options;
    const char *state; /* "running", "stopped" or "exited" */
    rs_process process;
    char main[RS_NAME_SIZE];
} rs_run;

/* Texts of the jvm table, by which a counter file is known to be the record of a full heap. */
#define RS_SAW_OUT_OF_MEMORY "\"out_of_memory\":true"
#define RS_DIED_NEARLY_FULL "\"state\":\"running\",\"heap_nearly_full\":true"

void rs_run_begin(rs_run *run, const rs_context *context, rs_options_writer *write_options);

void rs_table_jvm(rs_json *json, const rs_snapshot *snapshot, const rs_run *run);
void rs_table_agent(rs_json *json, const rs_snapshot *snapshot, const rs_run *run);
void rs_table_features(rs_json *json, const rs_snapshot *snapshot);
void rs_table_out_of_memory(rs_json *json, const rs_snapshot *snapshot);
