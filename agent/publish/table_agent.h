/* The tables about the JVM and the agent itself. */
#pragma once

#include "os/process.h"
#include "snapshot/stage.h"
#include "text/json.h"

/* What they tell beyond the snapshot. */
typedef struct rs_run {
    const rs_options *options;
    const char *state; /* "running", "stopped" or "exited" */
    bool out_of_memory;
    rs_process process;
    char main[RS_NAME_SIZE];
} rs_run;

void rs_run_begin(rs_run *run, const rs_context *context);

void rs_table_jvm(rs_json *json, const rs_snapshot *snapshot, const rs_run *run);
void rs_table_agent(rs_json *json, const rs_snapshot *snapshot, const rs_run *run);
void rs_table_features(rs_json *json, const rs_snapshot *snapshot);
