#include "publish/tables.h"

static const rs_figure ERROR[] = {
    {"timestamp_ms", RS_VALUE(rs_out_of_memory, timestamp_ms), RS_TIMESTAMP, "When it was thrown."},
    {"thread", RS_VALUE(rs_out_of_memory, thread), RS_TEXT, "The thread that failed.", RS_OR_NULL},
    {"stack", RS_LIST(rs_out_of_memory, stack, depth), RS_TEXT, "At most 64 frames, the innermost first."},
    {"omitted_frames", RS_VALUE(rs_out_of_memory, omitted_frames), RS_NUMBER, "The frames beyond those."},
    {0}};

RS_TABLE(out_of_memory, RS_DIGESTED, RS_OBJECT(rs_snapshot, out_of_memory, ERROR), RS_PARTS,
         "The `OutOfMemoryError` that the agent saw.", RS_WHEN(rs_snapshot, out_of_memory.timestamp_ms));
