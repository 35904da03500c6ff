#include "publish/tables.h"

static int64_t time_quality(const rs_cursor *at) {
    return ((const rs_pin *)at->row)->estimated ? RS_SAMPLED : RS_EXACT;
}

static const rs_figure PIN[] = {
    {"thread", RS_VALUE(rs_pin, thread), RS_TEXT,
     "Threads that have ended are summed by name; the 64 largest sums are kept."},
    {"tid", RS_VALUE(rs_pin, tid), RS_IDENTIFIER, "Null once the thread has ended.", RS_WHEN(rs_pin, tid)},
    {"method", RS_VALUE(rs_pin, method), RS_TEXT,
     "The Java native method. Null on a thread with no Java frame, and for all after a thread's first 15 "
     "call sites.",
     RS_OR_NULL},
    {"held_ms", RS_VALUE(rs_pin, held_ns), RS_DURATION,
     "Since the agent started, an open section included. Waiting to enter does not count."},
    {"longest_ms", RS_VALUE(rs_pin, longest_ns), RS_DURATION, "The longest section."},
    {"time_quality", RS_COMPUTED(time_quality), RS_QUALITY,
     "It is `sampled` if not every section was timed."},
    {"count", RS_VALUE(rs_pin, count), RS_NUMBER, "Sections, always exact."},
    {"holding", RS_VALUE(rs_pin, holding), RS_BOOLEAN, "Whether a section is open."},
    {"holding_ms", RS_VALUE(rs_pin, holding_ns), RS_DURATION, "Its age."},
    {"regions", RS_LIST(rs_pin, regions, region_count), RS_IDENTIFIER,
     "Those of the open section, or of a recent one. Empty where the JVM hands out a copy, as it does of a "
     "Latin-1 string."},
    {0}};

RS_TABLE(pins, RS_DIGESTED, RS_ROWS(rs_snapshot, pins.list, pins.count, PIN), RS_PARTS,
         "[Critical sections](native-code.md): a row for each thread and native method.",
         RS_WHEN(rs_snapshot, pins.list));

static int64_t calls(const rs_cursor *at) {
    const rs_native *native = at->row;
    return native->reason ? RS_UNKNOWN : (int64_t)native->calls;
}

static int64_t total_ns(const rs_cursor *at) {
    const rs_native *native = at->row;
    return native->reason ? RS_UNKNOWN : (int64_t)native->total_ns;
}

static void write_regions(const rs_cursor *at, const char *key) {
    const rs_native *native = at->row;
    if (native->reason) {
        rs_json_null(at->json, key);
        return;
    }
    rs_json_object(at->json, key);
    for (const rs_call_region *each = native->regions; each < native->regions + native->region_count; each++)
        rs_json_uint(at->json, rs_json_key(each->region).text, each->count);
    rs_json_end_object(at->json);
}

static const rs_figure NATIVE[] = {
    {"method", RS_VALUE(rs_native, method), RS_TEXT, "The Java native method."},
    {"calls", RS_COMPUTED(calls), RS_NUMBER, "Calls begun since the method was selected.", RS_OR_NULL},
    {"total_ms", RS_COMPUTED(total_ns), RS_DURATION,
     "The wall time of those that have returned, callbacks into Java included.", RS_OR_NULL},
    {"regions", RS_WRITTEN(write_regions, ".*", NULL), RS_NUMBER,
     "How often an object argument, the receiver included, lay in each region: the 16 most frequent. A "
     "region's count is dropped when the collector moves its contents.",
     RS_OR_NULL},
    {"reason", RS_VALUE(rs_native, reason), RS_TEXT, "Why the three above are unknown.", RS_OR_NULL},
    {0}};

RS_TABLE(natives, RS_DIGESTED, RS_ROWS(rs_snapshot, natives.list, natives.count, NATIVE), RS_PARTS,
         "The [native calls](native-code.md) that `natives=` wraps.", RS_WHEN(rs_snapshot, natives.list));
