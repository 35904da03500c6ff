/* All the stages as one: each call here runs one hook of every stage, in order. */
#pragma once

#include "snapshot/stage.h"

/* Lets events through, and runs the load hooks. */
void rs_stages_load(rs_context *context);
void rs_stages_init(rs_context *context);
void rs_stages_start(rs_context *context);
void rs_stages_configure(rs_context *context);
void rs_stages_refresh(rs_context *context);
void rs_stages_digest(rs_context *context);
/* Silences the events, runs the stop hooks in reverse, and turns the events off. */
void rs_stages_stop(rs_context *context);
/* Instead of stop, when the stages were loaded but will not start: undoes load and init. */
void rs_stages_abandon(rs_context *context);

/* Fills in the callbacks for the events that stages have hooks for. */
void rs_stages_callbacks(jvmtiEventCallbacks *callbacks);
