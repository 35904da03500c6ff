#include "publish/tables.h"

static const char *const KINDS[] = {[RS_OUT_OF_HEAP] = "heap",
                                    [RS_OUT_OF_METASPACE] = "metaspace",
                                    [RS_OUT_OF_DIRECT] = "direct",
                                    [RS_OUT_OF_THREADS] = "threads"};

static const rs_figure ERROR[] = {
    {"kind", RS_VALUE(rs_out_of_memory, kind), RS_TEXT, "What ran out.", RS_WORDS(KINDS)},
    {"message", RS_VALUE(rs_out_of_memory, message), RS_TEXT, "The JVM's. Direct memory has none here.",
     RS_OR_NULL},
    {"count", RS_VALUE(rs_out_of_memory, count), RS_NUMBER, "Errors of all kinds since the agent started."},
    {"timestamp_ms", RS_VALUE(rs_out_of_memory, timestamp_ms), RS_TIMESTAMP, "When it was thrown."},
    {"thread", RS_VALUE(rs_out_of_memory, thread), RS_TEXT, "The thread that failed.", RS_OR_NULL},
    {"stack", RS_LIST(rs_out_of_memory, stack, depth), RS_TEXT,
     "At most 64 entries, the innermost first. In a deeper stack, one such as `... 412 frames` stands for "
     "frames of the JDK, or of methods that are already shown."},
    {"omitted_frames", RS_VALUE(rs_out_of_memory, omitted_frames), RS_NUMBER, "The frames beyond those."},
    {0}};

RS_TABLE(out_of_memory, RS_DIGESTED, RS_OBJECT(rs_snapshot, out_of_memory, ERROR), RS_PARTS,
         "The last [`OutOfMemoryError`](out-of-memory.md) that the agent saw, other than one that only "
         "followed from another.",
         RS_WHEN(rs_snapshot, out_of_memory.timestamp_ms));
