/* The last survey or scan, its workers, and the plan for the next. */
#include "publish/tables.h"

/* The counts of stalls and of pushes are in structs without a name. */
typedef __typeof__(RS_OF(rs_worker_stats, stalls)[0]) stall_counts;
typedef __typeof__(RS_OF(rs_worker_stats, pushes)[0]) push_counts;

static const rs_figure STALL[] = {{"count", RS_VALUE(stall_counts, count), RS_NUMBER, "How often."},
                                  {"ms", RS_VALUE(stall_counts, ns), RS_DURATION, "For how long in all."},
                                  {0}};

static const rs_figure STALLS[] = {
    {"work", RS_OBJECT(rs_worker_stats, stalls[RS_STALL_WORK], STALL), RS_PARTS, "For a packet that came."},
    {"completion", RS_OBJECT(rs_worker_stats, stalls[RS_STALL_COMPLETION], STALL), RS_PARTS,
     "For the others to finish."},
    {"synchronisation", RS_OBJECT(rs_worker_stats, stalls[RS_STALL_SYNCHRONISATION], STALL), RS_PARTS,
     "For a lock, or the start."},
    {0}};

static const rs_figure PACKETS[] = {
    {"acquired", RS_VALUE(rs_worker_stats, acquired), RS_NUMBER, "Taken from a queue."},
    {"released", RS_VALUE(rs_worker_stats, released), RS_NUMBER, "Given to a queue."},
    {"exchanged", RS_VALUE(rs_worker_stats, exchanged), RS_NUMBER, "Kept, from its own output."},
    {0}};

static const rs_figure PUSH[] = {
    {"attempts", RS_VALUE(push_counts, attempts), RS_NUMBER, "Pushes tried."},
    {"successes", RS_VALUE(push_counts, successes), RS_NUMBER, "Those that found room."},
    {0}};

static const rs_figure PUSHES[] = {
    {"local", RS_OBJECT(rs_worker_stats, pushes[RS_PUSH_LOCAL], PUSH), RS_PARTS, "Into its own queue."},
    {"shared", RS_OBJECT(rs_worker_stats, pushes[RS_PUSH_SHARED], PUSH), RS_PARTS, "Into the shared one."},
    {"outside", RS_OBJECT(rs_worker_stats, pushes[RS_PUSH_OUTSIDE], PUSH), RS_PARTS,
     "By the JVM's thread, while it reports roots."},
    {0}};

static const rs_figure POP[] = {
    {"attempts", RS_VALUE(rs_pop_counts, attempts), RS_NUMBER, "Pops tried."},
    {"successes", RS_VALUE(rs_pop_counts, successes), RS_NUMBER, "Those that got a packet."},
    {"lost", RS_VALUE(rs_pop_counts, lost), RS_NUMBER, "Those that lost a race or a lock."},
    {"empty", RS_VALUE(rs_pop_counts, empty), RS_NUMBER, "Those that found the queue empty."},
    {"looked_empty", RS_VALUE(rs_pop_counts, looked_empty), RS_NUMBER,
     "Those that gave up at a glance, which another worker may have outrun."},
    {0}};

static const rs_figure POPS[] = {
    {"local", RS_OBJECT(rs_worker_stats, pops[RS_POP_LOCAL], POP), RS_PARTS, "From its own queue."},
    {"help", RS_OBJECT(rs_worker_stats, pops[RS_POP_HELP], POP), RS_PARTS, "From the shared one."},
    {"steal", RS_OBJECT(rs_worker_stats, pops[RS_POP_STEAL], POP), RS_PARTS,
     "From the worker that it last took from."},
    {"search", RS_OBJECT(rs_worker_stats, pops[RS_POP_SEARCH], POP), RS_PARTS, "From any other."},
    {0}};

static int64_t worker(const rs_cursor *at) {
    return at->index;
}

static const rs_figure WORKER[] = {
    {"worker", RS_COMPUTED(worker), RS_IDENTIFIER, "Its number."},
    {"scan", RS_VALUE(rs_snapshot, scan.number), RS_IDENTIFIER, "The same as `scan.number`."},
    {"objects", RS_VALUE(rs_worker_stats, objects), RS_NUMBER, "The objects that it marked."},
    {"migrations", RS_VALUE(rs_worker_stats, migrations), RS_NUMBER, "How often it changed CPU."},
    {"arrays_split", RS_VALUE(rs_worker_stats, arrays_split), RS_NUMBER, "Long arrays that it shared out."},
    {"stalls", RS_GROUP(STALLS), RS_PARTS, "Its waits."},
    {"packets", RS_GROUP(PACKETS), RS_PARTS, "Packets of objects to visit."},
    {"pushes", RS_GROUP(PUSHES), RS_PARTS, "Packets into queues."},
    {"pops", RS_GROUP(POPS), RS_PARTS, "Packets out of queues."},
    {0}};

static const rs_figure SCAN[] = {
    {"number", RS_VALUE(rs_scan, number), RS_IDENTIFIER, "Rises with each survey or scan."},
    {"timestamp_ms", RS_VALUE(rs_scan, timestamp_ms), RS_TIMESTAMP, "When the last survey or scan ran.",
     RS_METRIC("scan_timestamp_seconds")},
    {"quality", RS_VALUE(rs_scan, quality), RS_QUALITY, "Of its figures."},
    {"requested", RS_VALUE(rs_scan, requested), RS_BOOLEAN, "Whether somebody asked for it."},
    {"objects", RS_VALUE(rs_scan, objects), RS_NUMBER, "The live objects that it found.",
     RS_METRIC("scan_live_objects")},
    {"pause_ms", RS_VALUE(rs_scan, pause_ns), RS_DURATION, "Its pause; 0 for a survey.",
     RS_METRIC("scan_pause_seconds")},
    {"duration_ms", RS_VALUE(rs_scan, duration_ns), RS_DURATION, "How long it took."},
    {"memory_bytes", RS_VALUE(rs_scan, memory_bytes), RS_BYTES, "The memory that it took while it ran."},
    {"missed_bytes", RS_VALUE(rs_scan, missed_bytes), RS_BYTES,
     "Live bytes that a full collection during the survey shows it to have missed.", RS_OR_NULL},
    {"workers", RS_ROWS(rs_scan, workers, worker_count, WORKER), RS_PARTS, "What each worker did."},
    {0}};

RS_TABLE(scan, RS_SCANNED, RS_OBJECT(rs_snapshot, scan, SCAN), RS_PARTS,
         "The last survey or scan that finished.", RS_WHEN(rs_snapshot, scan.number));

static const rs_figure PLAN[] = {
    {"predicted_pause_ms", RS_VALUE(rs_scan_plan, predicted_pause_ns), RS_DURATION,
     "Expected pause of a scan asked for now.", RS_OR_NULL, RS_METRIC("scan_predicted_pause_seconds")},
    {"pause_limit_ms", RS_VALUE(rs_scan_plan, pause_limit_ns), RS_DURATION,
     "The longest pause of a scan that nobody asked for."},
    {"reason", RS_VALUE(rs_scan_plan, reason), RS_TEXT, "Why the last scan did not start, or gave up.",
     RS_OR_NULL},
    {"survey_reason", RS_VALUE(rs_scan_plan, survey_reason), RS_TEXT,
     "Why the last survey gave no figures, or is late.", RS_OR_NULL},
    {"scans", RS_VALUE(rs_scan_plan, scans), RS_NUMBER, "Scans that finished.", RS_METRIC("scans_total")},
    {"abandoned", RS_VALUE(rs_scan_plan, abandoned), RS_NUMBER, "Scans that gave up.",
     RS_METRIC("scans_abandoned_total")},
    {"surveys", RS_VALUE(rs_scan_plan, surveys), RS_NUMBER, "Surveys that finished.",
     RS_METRIC("surveys_total")},
    {"surveying", RS_VALUE(rs_scan_plan, surveying), RS_BOOLEAN, "Whether one is under way."},
    {0}};

RS_TABLE(scan_plan, RS_DIGESTED | RS_SCANNED, RS_OBJECT(rs_snapshot, scan.plan, PLAN), RS_PARTS,
         "What a scan would cost, and what became of the scans and surveys so far.");
